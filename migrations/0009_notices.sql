-- +goose Up
-- What servers tell each other about work in hand. SQLite has one server, which keeps these in memory.
CREATE TABLE notices (
    name       TEXT PRIMARY KEY,
    sealed     BLOB NOT NULL,
    expires_at BIGINT NOT NULL
) WITHOUT ROWID;
