-- +goose Up

-- A tenancy's rent, the place of its ledger and its last day, as JSON; NULL for most units.
ALTER TABLE units ADD COLUMN billing TEXT;
-- When rent is next charged or a transfer ends.
ALTER TABLE units ADD COLUMN due_at BIGINT;
-- The forecast, which counts rent that is scheduled. The days are the facility's.
ALTER TABLE units ADD COLUMN changes_at BIGINT;
ALTER TABLE units ADD COLUMN loses_on TEXT;
ALTER TABLE units ADD COLUMN gains_on TEXT;
CREATE INDEX units_scheduled ON units (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX units_losing ON units (company_id, loses_on, location_id, sort_key, id) WHERE loses_on IS NOT NULL;
CREATE INDEX units_gaining ON units (company_id, gains_on, location_id, sort_key, id) WHERE gains_on IS NOT NULL;

-- Entries are never edited. A mistake is taken back by another entry.
CREATE TABLE ledger_entries (
    unit_id     BIGINT NOT NULL REFERENCES units (id),
    ledger      BIGINT NOT NULL, -- which of the unit's tenancies
    number      INTEGER NOT NULL,
    kind        TEXT NOT NULL,
    amount      BIGINT NOT NULL,
    from_date   TEXT,
    through     TEXT,
    reverses    INTEGER NOT NULL, -- 0 unless it is a reversal
    schedule    TEXT, -- JSON, on an opening
    balance     BIGINT NOT NULL,
    note        TEXT NOT NULL,
    token       TEXT NOT NULL, -- of the form that sent it
    at          BIGINT NOT NULL,
    author_id   BIGINT,
    author_name TEXT NOT NULL,
    via         TEXT NOT NULL,
    PRIMARY KEY (unit_id, ledger, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX ledger_reversals ON ledger_entries (unit_id, ledger, reverses) WHERE reverses > 0;

CREATE TABLE day_counts (
    company_id  BIGINT NOT NULL,
    day         TEXT NOT NULL,
    location_id BIGINT NOT NULL REFERENCES locations (id),
    losing      BIGINT NOT NULL, -- units forecast to lose access that day
    gaining     BIGINT NOT NULL,
    denials     BIGINT NOT NULL, -- by how many the denied units grew that day
    PRIMARY KEY (company_id, day, location_id)
) WITHOUT ROWID;

-- day_counts summed over a company, for days that are over in every timezone.
CREATE TABLE closed_days (
    company_id BIGINT NOT NULL REFERENCES companies (id),
    day        TEXT NOT NULL,
    denials    BIGINT NOT NULL,
    PRIMARY KEY (company_id, day)
) WITHOUT ROWID;

CREATE INDEX events_by_company_and_time ON events (company_id, at, history_id);
