package location

import (
	"context"
	"slices"
	"strings"

	"hasp/internal/base/fault"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/identity/permission"
	"hasp/internal/store"
)

// AddCompany adds a company. It takes no actor, because only the server's operator can reach it.
func (s *Service) AddCompany(ctx context.Context, name string) (domain.Company, error) {
	return store.Writing(ctx, s.db, func(tx *store.Tx) (domain.Company, error) { return addCompany(tx, name) })
}

func addCompany(tx *store.Tx, typedName string) (company domain.Company, err error) {
	if company.Name, err = companyName(typedName); err != nil {
		return company, err
	}
	if err := tx.AdvisoryLock("companies"); err != nil {
		return company, err
	}
	same, err := companiesNamed(tx, company.Name)
	if err != nil {
		return company, err
	}
	if len(same) > 0 {
		return company, fault.Field("company", "There is already a company called %s.", same[0].Name)
	}
	return company, tx.InsertCompany(&company)
}

// DescribeCompany words all that RenameCompany can change.
func DescribeCompany(name string) text.Description { return text.Description{{What: "name", Is: name}} }

// RenameCompany renames the actor's company. It may take another company's name: refusing would reveal it.
// Seen is the token of its description, or blank.
func (s *Service) RenameCompany(ctx context.Context, actor permission.Actor, typedName, seen string) error {
	if err := actor.Require(permission.Administer); err != nil {
		return err
	}
	name, err := companyName(typedName)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *store.Tx) error {
		if err := tx.AdvisoryLock("companies"); err != nil {
			return err
		}
		company, err := tx.Company(actor.Scope.Company)
		if err != nil {
			return err
		}
		changes, err := fault.CheckEdit("The company", seen, DescribeCompany(company.Name), DescribeCompany(name))
		if err != nil || len(changes) == 0 {
			return err
		}
		if err := tx.RenameCompany(company.ID, name); err != nil {
			return err
		}
		return record(tx, actor, 0, "Renamed the company from %s to %s", company.Name, name)
	})
}

// FindCompany returns the company with that name or ULID, or the only one if none is named. It is for commands.
func (s *Service) FindCompany(ctx context.Context, name string) (domain.Company, error) {
	found, err := store.Reading(ctx, s.db, func(tx *store.Tx) ([]domain.Company, error) { return companiesNamed(tx, name) })
	if err != nil {
		return domain.Company{}, err
	}
	return only(found, "company", name)
}

func companyName(typed string) (string, error) {
	var problems fault.Fields
	name := problems.Required("company", typed, "Enter the company's name.")
	return name, problems.Err()
}

// companiesNamed returns the companies with that name or ULID, or all of them if it is empty.
func companiesNamed(tx *store.Tx, name string) ([]domain.Company, error) {
	companies, err := tx.Companies()
	return slices.DeleteFunc(companies, func(c domain.Company) bool {
		return name != "" && text.Key(c.Name) != text.Key(name) && !strings.EqualFold(c.ULID, name)
	}), err
}

// only returns the single match for what a command's flag named, or says how to name one.
func only[T any](found []T, flag, name string) (none T, err error) {
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) == 0 && name == "":
		return none, fault.New(fault.NotFound, "There is no %s yet. Add one with: hasp %[1]s add NAME", flag)
	case len(found) == 0:
		return none, fault.New(fault.NotFound, "No %s is called %q.", flag, name)
	case name == "":
		return none, fault.New(fault.Invalid, "There is more than one %s. Name one with --%[1]s.", flag)
	}
	return none, fault.New(fault.Invalid, "More than one %s is called %q. Give its ULID instead.", flag, name)
}
