-- Reruns of a method by other authors, beside what its own paper reports on the same board.
-- The gap is negative where the rerun is worse.
--
-- param method = "": Part of the name of the method.

SELECT rerun.dataset, rerun.subset, rerun.split, rerun.metric, rerun.method,
    own.value AS reported, rerun.value AS reproduced,
    round((rerun.value - own.value) * (2 * own.higher_is_better - 1), 10) AS gap,
    own.paper_id AS reported_by, rerun.evidence_paper_id AS reproduced_by, rerun.result_id
FROM leaderboards rerun
JOIN leaderboards own ON own.board_id = rerun.board_id AND own.method_id = rerun.method_id
WHERE rerun.role = 'reproduced' AND own.role = 'own' AND own.setting IS rerun.setting
    AND own.evidence_paper_id != rerun.evidence_paper_id
    AND instr(lower(rerun.method), lower(:method))
ORDER BY rerun.dataset, rerun.metric, rerun.method, rerun.result_id, own.result_id
