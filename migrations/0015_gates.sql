-- +goose Up

-- One log for every call to another system. "log" says what a call was about: run:12, keypad:3.
CREATE TABLE calls (
    id          INTEGER PRIMARY KEY,
    log         TEXT NOT NULL,
    endpoint    TEXT NOT NULL,
    parameters  TEXT NOT NULL,
    attempt     INTEGER NOT NULL,
    started_at  BIGINT NOT NULL,
    duration_ns BIGINT NOT NULL,
    status      INTEGER NOT NULL,
    error       TEXT NOT NULL,
    excerpt     TEXT NOT NULL
);
INSERT INTO calls (log, endpoint, parameters, attempt, started_at, duration_ns, status, error, excerpt)
SELECT 'run:' || run_id, endpoint, parameters, attempt, started_at, duration_ns, status, error, excerpt FROM pms_api_calls ORDER BY id;
DROP TABLE pms_api_calls;
CREATE INDEX calls_by_log ON calls (log, id);
CREATE INDEX calls_by_age ON calls (started_at);
