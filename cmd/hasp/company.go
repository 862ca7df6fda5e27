package main

type companyAddCommand struct {
	Name string `arg:"" help:"The company's name."`
}

func (c *companyAddCommand) Run(in *invocation) error {
	a, err := in.open()
	if err != nil {
		return err
	}
	company, err := a.Locations.AddCompany(in.ctx, c.Name)
	if err != nil {
		return err
	}
	return in.println(company.ULID)
}
