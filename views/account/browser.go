// Package account draws the pages on which people sign in and look after their own account.
package account

import (
	"cmp"
	"strings"
)

// Each list is in the order to try, because user agents claim to be their forebears too.
var (
	browsers = [][2]string{{"Edg", "Edge"}, {"Firefox", "Firefox"}, {"FxiOS", "Firefox"}, {"Chrome", "Chrome"}, {"CriOS", "Chrome"}, {"Safari", "Safari"}}
	systems  = [][2]string{{"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Android", "Android"}, {"Windows", "Windows"}, {"Mac OS", "Mac"}, {"CrOS", "ChromeOS"}, {"Linux", "Linux"}}
)

// browserName puts a User-Agent in words: "Safari on iPhone".
func browserName(userAgent string) string {
	find := func(known [][2]string) string {
		for _, k := range known {
			if strings.Contains(userAgent, k[0]) {
				return k[1]
			}
		}
		return ""
	}
	name := cmp.Or(find(browsers), "Unknown browser")
	if system := find(systems); system != "" {
		return name + " on " + system
	}
	return name
}
