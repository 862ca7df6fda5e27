-- +goose Up

-- Whether rent was ever charged or money recorded, so that the side bar need not ask.
ALTER TABLE locations ADD COLUMN keeps_books BOOLEAN NOT NULL DEFAULT FALSE;
UPDATE locations SET keeps_books = TRUE WHERE id IN (
    SELECT location_id FROM units WHERE due_at IS NOT NULL
    UNION SELECT u.location_id FROM ledger_entries e JOIN units u ON u.id = e.unit_id WHERE e.kind NOT IN ('opening', 'handed_over', 'carried')
);
CREATE INDEX locations_keeping_books ON locations (company_id) WHERE keeps_books = TRUE;
