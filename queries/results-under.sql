-- The headline results of every task under a branch of the ITO hierarchy.
--
-- param branch = "natural language processing": The label of an ITO class, in any case.

SELECT t.name AS task, d.name AS dataset, m.name AS metric, r.method, r.value, r.paper_id,
    r.result_id
FROM results r
JOIN entities t ON t.entity_id = r.task_id
LEFT JOIN entities d ON d.entity_id = r.dataset_id
LEFT JOIN entities m ON m.entity_id = r.metric_id
WHERE r.headline AND r.task_id IN (
    SELECT entity_id FROM ito_paths
    WHERE instr(' > ' || lower(path) || ' > ', ' > ' || lower(:branch) || ' > ')
)
ORDER BY 1, 2, 3, r.result_id
