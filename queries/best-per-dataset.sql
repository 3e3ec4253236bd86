-- The best result on each test leaderboard.
-- Tied results all appear. The title and year are those of the paper that the number came from.
--
-- param dataset = "": Part of the name of the dataset.

SELECT task, dataset, subset, metric, method, setting, value, role, title, year, result_id
FROM leaderboards
WHERE rank = 1 AND split = 'test'
    AND instr(replace(lower(dataset), '-', ' '), replace(lower(:dataset), '-', ' '))
ORDER BY dataset, task, subset, metric, result_id
