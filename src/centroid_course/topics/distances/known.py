"""Wrong answers to 02_distances, most common first, and right answers in other styles."""

from typing import Any

import numpy as np

from centroid_course.hidden import Catalogue

euclidean, manhattan, cosine_distance, hamming, pairwise_distances, standardize = (Catalogue() for _ in range(6))


@euclidean.mistake("That is the squared distance. Take the square root of the sum, as the last step.")
def no_square_root(a: Any, b: Any) -> Any:
    return ((a - b) ** 2).sum()


@euclidean.mistake("You added the gaps and then squared, so opposite signs cancel. Square each gap first.")
def squares_the_sum(a: Any, b: Any) -> Any:
    return np.sqrt((a - b).sum() ** 2)


@euclidean.mistake("You use only the first two coordinates. Vectors can have any length, and every gap counts.")
def uses_two_coordinates(a: Any, b: Any) -> Any:
    return np.sqrt(((a[:2] - b[:2]) ** 2).sum())


@euclidean.mistake("A root of each square just undoes it, and gives Manhattan distance. Add first, then root.")
def roots_before_adding(a: Any, b: Any) -> Any:
    return np.sqrt((a - b) ** 2).sum()


@euclidean.mistake("You have one gap for each feature. Add their squares into one number before the root.")
def never_adds_up(a: Any, b: Any) -> Any:
    return np.sqrt((a - b) ** 2)


@euclidean.mistake("You averaged the squared gaps. Euclidean distance adds them up.")
def averages_the_squares(a: Any, b: Any) -> Any:
    return np.sqrt(((a - b) ** 2).mean())


@euclidean.mistake("`** 1 / 2` raises to the power 1, and then halves. A square root is `** 0.5`.")
def halves_the_sum(a: Any, b: Any) -> Any:
    return ((a - b) ** 2).sum() ** 1 / 2


@euclidean.right
def euclidean_in_plain_python(a: Any, b: Any) -> Any:
    return sum((x - y) ** 2 for x, y in zip(a.tolist(), b.tolist(), strict=True)) ** 0.5


@euclidean.right
def euclidean_by_expanded_square(a: Any, b: Any) -> Any:
    return np.sqrt(a @ a - 2 * a @ b + b @ b)


@euclidean.right
def euclidean_one_triangle_at_a_time(a: Any, b: Any) -> Any:
    length = 0.0
    for gap in a - b:
        length = np.hypot(length, gap)
    return length


@manhattan.mistake("Your gaps keep their signs, so they cancel. Take the absolute value of each.")
def no_absolute_value(a: Any, b: Any) -> Any:
    return (a - b).sum()


@manhattan.mistake("Opposite gaps have cancelled before you take the absolute value. Take it first, then add.")
def absolute_value_of_the_sum(a: Any, b: Any) -> Any:
    return abs((a - b).sum())


@manhattan.mistake("You use only the first two coordinates. Add up the gaps in all of them.")
def walks_two_coordinates(a: Any, b: Any) -> Any:
    return np.abs(a[:2] - b[:2]).sum()


@manhattan.mistake("A root is left over from Euclidean distance. Nothing was squared here, so none is needed.")
def keeps_the_square_root(a: Any, b: Any) -> Any:
    return np.sqrt(np.abs(a - b).sum())


@manhattan.mistake("You dropped the inputs' signs, which puts -3 and 3 at one place. Subtract first.")
def absolute_values_of_the_inputs(a: Any, b: Any) -> Any:
    return np.abs(np.abs(a) - np.abs(b)).sum()


@manhattan.mistake("That is the average gap. The walk is as long as all the gaps together.")
def averages_the_gaps(a: Any, b: Any) -> Any:
    return np.abs(a - b).mean()


@manhattan.right
def manhattan_in_plain_python(a: Any, b: Any) -> Any:
    total = 0
    for i in range(len(a)):
        total += a[i] - b[i] if a[i] > b[i] else b[i] - a[i]
    return total


@manhattan.right
def manhattan_by_extremes(a: Any, b: Any) -> Any:
    return np.maximum(a, b).sum() - np.minimum(a, b).sum()


@manhattan.right
def manhattan_by_signs(a: Any, b: Any) -> Any:
    return np.sign(a - b) @ (a - b)


@cosine_distance.mistake("That is the cosine, a similarity: it is largest for a match. Subtract it from 1.")
def similarity_for_distance(a: Any, b: Any) -> Any:
    return a @ b / np.sqrt((a @ a) * (b @ b))


@cosine_distance.mistake("`x / p * q` multiplies by `q`. Put brackets round the product of the two lengths.")
def multiplies_by_one_length(a: Any, b: Any) -> Any:
    return 1 - a @ b / np.sqrt(a @ a) * np.sqrt(b @ b)


@cosine_distance.mistake("You divided by the squared lengths. A length is the root of the sum of squares.")
def divides_by_squared_lengths(a: Any, b: Any) -> Any:
    return 1 - a @ b / ((a @ a) * (b @ b))


@cosine_distance.mistake("A dot product grows with the vectors. Divide by both lengths to leave just the angle.")
def ignores_the_lengths(a: Any, b: Any) -> Any:
    return 1 - a @ b


@cosine_distance.mistake("You added the two lengths. The dot product has to be divided by their product.")
def adds_the_lengths(a: Any, b: Any) -> Any:
    return 1 - a @ b / (np.sqrt(a @ a) + np.sqrt(b @ b))


@cosine_distance.mistake("You dropped the cosine's sign, so opposite directions look alike. Keep it.")
def drops_the_sign(a: Any, b: Any) -> Any:
    return 1 - abs(a @ b) / np.sqrt((a @ a) * (b @ b))


@cosine_distance.mistake("`a * b` is one product for each position. The dot product adds them into one number.")
def no_dot_product(a: Any, b: Any) -> Any:
    return 1 - a * b / np.sqrt((a @ a) * (b @ b))


@cosine_distance.mistake("The tiny number added to your denominator distorts short vectors. Leave it out.")
def pads_the_denominator(a: Any, b: Any) -> Any:
    return 1 - a @ b / (np.sqrt((a @ a) * (b @ b)) + 1e-8)


@cosine_distance.right
def cosine_in_plain_python(a: Any, b: Any) -> Any:
    dot = sum(x * y for x, y in zip(a, b, strict=True))
    return 1 - dot / sum(x * x for x in a) ** 0.5 / sum(y * y for y in b) ** 0.5


@cosine_distance.right
def cosine_by_unit_vectors(a: Any, b: Any) -> Any:
    return ((a / np.linalg.norm(a) - b / np.linalg.norm(b)) ** 2).sum() / 2


@cosine_distance.right
def cosine_by_the_cosine_rule(a: Any, b: Any) -> Any:
    p, q, r = np.linalg.norm([a, b, a - b], axis=1)
    return 1 - (p**2 + q**2 - r**2) / (2 * p * q)


@hamming.mistake("You counted the positions that agree, which is a similarity. Count those that differ.")
def counts_matches(a: Any, b: Any) -> Any:
    return (a == b).sum()


@hamming.mistake("That is the share of positions that differ, as in SciPy. This task asks for their number.")
def returns_the_share(a: Any, b: Any) -> Any:
    return (a != b).mean()


@hamming.mistake("You added up gaps between codes. Codes are only names, so every mismatch counts as 1.")
def subtracts_the_codes(a: Any, b: Any) -> Any:
    return np.abs(a - b).sum()


@hamming.mistake("You have a True or False for each position. Count the Trues.")
def returns_the_mask(a: Any, b: Any) -> Any:
    return a != b


@hamming.mistake("You compared which values occur, wherever they stand. Compare position by position.")
def ignores_positions(a: Any, b: Any) -> Any:
    return len(set(a) - set(b))


@hamming.mistake("You never count past 1. Is your `return` inside the loop? Go through every position.")
def stops_at_the_first_difference(a: Any, b: Any) -> Any:
    return int((a != b).any())


@hamming.right
def hamming_in_plain_python(a: Any, b: Any) -> Any:
    return len([i for i in range(len(a)) if a[i] != b[i]])


@hamming.right
def hamming_by_nonzero_gaps(a: Any, b: Any) -> Any:
    return np.count_nonzero(a - b)


@hamming.right
def hamming_by_matches(a: Any, b: Any) -> Any:
    return float(a.size - np.equal(a, b).sum())


@pairwise_distances.mistake("Your matrix is transposed. Rows belong to `A`, and columns to `B`.")
def transposed_matrix(A: Any, B: Any) -> Any:
    return np.sqrt(((A - B[:, None]) ** 2).sum(axis=2))


@pairwise_distances.mistake("Those are squared distances. Take the square root of the whole matrix.")
def leaves_them_squared(A: Any, B: Any) -> Any:
    return ((A[:, None] - B) ** 2).sum(axis=2)


@pairwise_distances.mistake("You summed over the rows of `B`. The features are on the last axis of the gaps.")
def sums_over_the_wrong_axis(A: Any, B: Any) -> Any:
    return np.sqrt(((A[:, None] - B) ** 2).sum(axis=1))


@pairwise_distances.mistake("`A - B` sets row i against row i alone. Give `A` a new axis to get every pair.")
def pairs_rows_in_order(A: Any, B: Any) -> Any:
    return np.sqrt(((A - B) ** 2).sum(axis=1))


@pairwise_distances.mistake("You added all pairs into one number. Give `sum` the axis of the features.")
def sums_everything(A: Any, B: Any) -> Any:
    return np.sqrt(((A[:, None] - B) ** 2).sum())


@pairwise_distances.mistake("You added each pair's gaps and then squared, so signs cancel. Square them first.")
def squares_each_sum(A: Any, B: Any) -> Any:
    return np.sqrt((A[:, None] - B).sum(axis=2) ** 2)


@pairwise_distances.mistake("You use only the first two features. The tables can have any number of columns.")
def uses_two_features(A: Any, B: Any) -> Any:
    return np.sqrt(((A[:, None, :2] - B[:, :2]) ** 2).sum(axis=2))


@pairwise_distances.right
def pairwise_by_expanded_square(A: Any, B: Any) -> Any:
    return np.sqrt(np.maximum((A**2).sum(axis=1)[:, None] - 2 * A @ B.T + (B**2).sum(axis=1), 0))


@pairwise_distances.right
def pairwise_by_repeating_rows(A: Any, B: Any) -> Any:
    gaps = np.repeat(A, len(B), axis=0) - np.tile(B, (len(A), 1))
    return np.linalg.norm(gaps, axis=1).reshape(len(A), len(B)).tolist()


@pairwise_distances.right
def pairwise_by_einsum(A: Any, B: Any) -> Any:
    gaps = A.T[:, :, None] - B.T[:, None, :]
    return np.einsum("fij,fij->ij", gaps, gaps) ** 0.5


@standardize.mistake("You took the mean and deviation of `X`. Both must come from `X_train`.")
def scales_by_its_own_statistics(X_train: Any, X: Any) -> Any:
    return (X - X.mean(axis=0)) / X.std(axis=0)


@standardize.mistake("You used one mean and deviation for the whole table. Each column needs its own.")
def one_scale_for_all_features(X_train: Any, X: Any) -> Any:
    return (X - X_train.mean()) / X_train.std()


@standardize.mistake("Your deviation divides by n - 1, as pandas does. The population version divides by n.")
def sample_deviation(X_train: Any, X: Any) -> Any:
    return (X - X_train.mean(axis=0)) / X_train.std(axis=0, ddof=1)


@standardize.mistake("Division comes before subtraction, so only the mean was scaled. Add brackets.")
def divides_only_the_mean(X_train: Any, X: Any) -> Any:
    return X - X_train.mean(axis=0) / X_train.std(axis=0)


@standardize.mistake("You divided by the variance. The standard deviation is its square root.")
def divides_by_the_variance(X_train: Any, X: Any) -> Any:
    return (X - X_train.mean(axis=0)) / X_train.var(axis=0)


@standardize.mistake("You scaled `X_train`. It only supplies the mean and deviation: scale `X`.")
def returns_the_training_set(X_train: Any, X: Any) -> Any:
    return (X_train - X_train.mean(axis=0)) / X_train.std(axis=0)


@standardize.mistake("You took the mean and deviation of each row. A feature is a column.")
def takes_statistics_of_rows(X_train: Any, X: Any) -> Any:
    return (X - X_train.mean(axis=1)) / X_train.std(axis=1)


@standardize.mistake("Your result has the type of `X`, so integer data loses its decimals. Use floats.")
def cuts_to_integers(X_train: Any, X: Any) -> Any:
    return ((X - X_train.mean(axis=0)) / X_train.std(axis=0)).astype(X.dtype)


@standardize.right
def standardize_in_plain_python(X_train: Any, X: Any) -> Any:
    from statistics import fmean, pstdev

    rulers = [(fmean(column), pstdev(column)) for column in X_train.T.tolist()]
    return [[(x - mean) / scale for x, (mean, scale) in zip(row, rulers, strict=True)] for row in X]


@standardize.right
def standardize_on_a_copy(X_train: Any, X: Any) -> Any:
    result = X.astype(float)
    for j, column in enumerate(X_train.T):
        result[:, j] -= column.mean()
        result[:, j] /= column.std()
    return result


@standardize.right
def standardize_by_moments(X_train: Any, X: Any) -> Any:
    mean = X_train.mean(axis=0)
    return (X - mean) @ np.diag(((X_train**2).mean(axis=0) - mean**2) ** -0.5)
