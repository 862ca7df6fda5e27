-- +goose Up

-- Open pages watch these, which every commit that changes a unit or tenant moves on.
ALTER TABLE locations ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;
ALTER TABLE locations ADD COLUMN revised_at BIGINT;

CREATE INDEX units_that_look_wrong ON units (location_id, sort_key)
    WHERE occupied = TRUE AND archived_at IS NULL AND (tenant_id IS NULL OR access_state IS NULL
        OR balance_due <= 0 AND (pms_auction = TRUE OR pms_lockout = TRUE) OR balance_due > 0 AND paid_through_date IS NULL);

CREATE INDEX tenants_by_phone ON tenants (location_id, phone);
CREATE INDEX tenants_by_email ON tenants (location_id, email);
CREATE INDEX tenants_by_name ON tenants (location_id, name_key);

CREATE TABLE snoozes (
    location_id BIGINT NOT NULL REFERENCES locations (id),
    item        TEXT NOT NULL,
    until       BIGINT NOT NULL,
    PRIMARY KEY (location_id, item)
) WITHOUT ROWID;

-- The padlocks that staff have put on units which have no smart lock.
CREATE TABLE overlocks (
    unit_id     INTEGER PRIMARY KEY REFERENCES units (id),
    location_id BIGINT NOT NULL REFERENCES locations (id),
    put_on_at   BIGINT NOT NULL
);
CREATE INDEX overlocks_by_location ON overlocks (location_id);
