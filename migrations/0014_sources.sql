-- +goose Up
ALTER TABLE tenants ADD COLUMN updated_at BIGINT; -- null until the record is changed

ALTER TABLE pms_connections ADD COLUMN timezone TEXT NOT NULL DEFAULT ''; -- the facility's, if the PMS gave it
ALTER TABLE pms_connections ADD COLUMN unread_units INTEGER NOT NULL DEFAULT 0;
ALTER TABLE pms_holds ADD COLUMN dismissed BOOLEAN NOT NULL DEFAULT FALSE;

-- What sweeps and polls did to a tenancy with no manager looking.
CREATE TABLE pms_setbacks (
    connection_id BIGINT NOT NULL REFERENCES pms_connections (id) ON DELETE CASCADE,
    kind          TEXT NOT NULL,
    unit_id       BIGINT NOT NULL REFERENCES units (id),
    tenant_id     BIGINT REFERENCES tenants (id),
    happened_at   BIGINT NOT NULL,
    PRIMARY KEY (connection_id, kind, unit_id)
);

-- What a partner calls a unit that it has yet to push.
CREATE TABLE partner_pairs (
    location_id BIGINT NOT NULL REFERENCES locations (id),
    unit_id     BIGINT NOT NULL REFERENCES units (id),
    their_name  TEXT NOT NULL, -- or their id
    PRIMARY KEY (location_id, unit_id)
);

-- The latest that the clock has read at a write. If that is in the future, the clock has gone back.
ALTER TABLE locations ADD COLUMN written_at BIGINT;
UPDATE locations SET written_at = (SELECT MAX(evaluated_at) FROM units WHERE units.location_id = locations.id);
UPDATE locations SET written_at = swept_at WHERE swept_at > written_at;
CREATE INDEX locations_by_write ON locations (written_at);
ALTER TABLE pms_connections ADD COLUMN saved_at BIGINT;
UPDATE pms_connections SET saved_at = (SELECT swept_at FROM locations WHERE locations.id = pms_connections.location_id);
CREATE INDEX pms_connections_by_save ON pms_connections (saved_at);

-- A step back of the clock that no manager has dealt with.
CREATE TABLE clock_jumps (
    location_id INTEGER PRIMARY KEY REFERENCES locations (id),
    reached_at  BIGINT NOT NULL,
    noticed_at  BIGINT NOT NULL
);
