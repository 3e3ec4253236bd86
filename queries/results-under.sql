-- The headline results of every task under a branch of the ITO hierarchy.
--
-- param branch = "natural language processing": The label of an ITO class, in any case.

SELECT task, dataset, metric, method, value, paper_id, result_id
FROM results
WHERE headline AND paper_id IS NOT NULL AND task_id IN (
    SELECT entity_id FROM ito_paths
    WHERE instr(' > ' || lower(path) || ' > ', ' > ' || lower(:branch) || ' > ')
)
ORDER BY task, dataset, metric, result_id
