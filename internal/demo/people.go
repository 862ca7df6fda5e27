package demo

import (
	"fmt"
	"strconv"
	"strings"

	"hasp/internal/apply"
	"hasp/internal/base/text"
	"hasp/internal/domain"
	"hasp/internal/domain/fact"
)

// The lists have 47 and 43 entries, so pairing them by one number repeats no name for two thousand tenants.
var (
	firstNames = strings.Fields(`Ada Bo Cyrus Dina Emeka Flo Gus Hana Inés Jonah Kiri Luis Mei Noor Otis Priya Quinn Rosa Sven Tariq Uma
		Vera Wes Ximena Yusuf Zoë Arlo Bea Cleo Dev Elsa Finn Greta Hugo Ida Jun Kofi Lena Milo Nia Omar Pia Rafa Sana Theo Willa Yara`)
	lastNames = strings.Fields(`Alder Birch Cedarholm Dunmore Elmsworth Fernley Gorse Hazelby O'Muñoz Ivywood Juniper Kestrel Larch Mossman
		Nettles Oakhurst Pinecroft Quince Rowan Sedge Thistle Underwood Vetch Willow Yarrow Ashby Bracken Clover Dell Eastbrook Foxglove
		Greenbank Heath Ironwood Linden Marsh Northcott Orchard Plover Reed Sorrel Teasel Wren`)
	areaCodes = strings.Fields(`312 773 630 708 847 815 217 309 618 414 608 262 510 415 650 408 707 916 831 209`)
)

// tenant invents the site's nth tenant. Phones are in the ranges that are set aside for fiction.
func (s *site) tenant(n int) fact.Value[apply.Tenant] {
	seed := n + s.number*331
	first, last := firstNames[seed%len(firstNames)], lastNames[(seed*17+5)%len(lastNames)]
	phone := fmt.Sprintf("+1%s55501%02d", areaCodes[seed/100%len(areaCodes)], seed%100)
	if s.country == "GB" {
		phone = fmt.Sprintf("+442079460%03d", seed%1000)
	}
	tenant := apply.Tenant{Group: strconv.Itoa(n), Details: fact.Details{
		FirstName: fact.Set(first), LastName: fact.Set(last), Phone: fact.Set(phone),
		Email: fact.Set(fmt.Sprintf("%s.%s%d@example.test", text.Fold(first), text.Fold(last), s.number+1)),
	}}
	if s.source.Type == domain.Push {
		tenant.ExternalID = fmt.Sprintf("T%d-%d", s.number+1, 1000+n)
	}
	return fact.Set(tenant)
}
