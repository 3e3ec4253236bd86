-- The headline results that kgbuild is least sure of, and that nobody has checked.
--
-- param top = 20: How many results.

SELECT round(confidence, 2) AS confidence, dataset, metric, method, printed, paper_id, result_id
FROM results
WHERE headline AND NOT corrected AND NOT confirmed
ORDER BY results.confidence, result_id
LIMIT :top
