-- The numbers that the most papers print, with the paper that each came from.
--
-- param dataset = "": Part of the name of the dataset.
-- param sources = 2: The fewest papers that print it.

SELECT sources, dataset, subset, split, metric, method, value, title, year, result_id
FROM leaderboards
WHERE sources >= :sources
    AND instr(replace(lower(dataset), '-', ' '), replace(lower(:dataset), '-', ' '))
ORDER BY sources DESC, dataset, metric, result_id
