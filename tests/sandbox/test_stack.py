import resource

from centroid_sandbox.stack import with_room_for_frames

CALLS = 200


def page_faults():
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt


def most_page_faults_of_a_loop(levels):
    """Runs a loop of calls at each depth. One of those depths is at the end of an ordinary block of frames."""
    before = page_faults()
    for _ in range(CALLS):
        page_faults()
    faults = page_faults() - before
    return max(faults, most_page_faults_of_a_loop(levels - 1)) if levels else faults


def test_no_loop_gets_fresh_memory_for_each_call():
    assert with_room_for_frames(lambda: most_page_faults_of_a_loop(400)) < CALLS / 2
