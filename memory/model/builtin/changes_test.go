package builtin_test

import (
	"strings"
	"testing"

	"memplay/memory/memtest"
	"memplay/memory/policy"
)

// isStillHeld tells two things under overwrite, and looks for a value of the first.
func isStillHeld(first, second, value string) bool {
	for held := range policy.HeldMemories(memtest.Replay(memtest.Settings("saved", "overwrite"), first, "OK", second, "OK")) {
		if strings.Contains(held.Text, value) {
			return true
		}
	}
	return false
}

func TestAChangeReplacesTheOldValue(t *testing.T) {
	for _, tc := range [][3]string{
		{"my favourite colour is blue", "my favourite colour is green now", "blue"},
		{"fav food is sushi", "actually my fav food is ramen these days", "sushi"},
		{"my budget is 700 euros", "budget went up to 900", "700"},
		{"im vegetarian", "im not vegetarian anymore, im pescatarian now", "vegetarian"},
		{"my number is 07700 900123", "new number btw 07700 900456", "900123"},
		{"im a nurse", "changed careers, im a teacher now", "nurse"},
		{"i work at tesco", "started a new job at aldi", "tesco"},
		{"i work for google", "left google, im at stripe now", "google"},
		{"i drive a ford fiesta", "sold the fiesta and bought a golf", "fiesta"},
		{"my gym day is tuesday", "gym moved to thursday", "tuesday"},
		{"wedding is on june 14", "we pushed the wedding to august 2", "june 14"},
		{"im 34", "just turned 35", "34"},
		{"my manager is priya", "my new manager is tom", "priya"},
		{"i live in leeds", "we live in york now", "leeds"},
		{"im based in berlin", "relocated to lisbon last month", "berlin"},
		{"my email is a@x.com", "my email changed to b@y.org", "a@x.com"},
		{"i use python at work", "we switched to rust at work", "python"},
		{"im learning spanish", "gave up on spanish, learning italian now", "spanish"},
		{"my girlfriend is anna", "anna and i broke up, im dating sofia now", "anna"},
		{"i take my coffee black", "i take my coffee with oat milk now", "black"},
		{"rent is 950 a month", "rent went up to 1050", "950"},
		{"my sister lives in bristol", "my sister moved to cardiff", "bristol"},
		{"wifi password is bluefish22", "changed the wifi password to redcat77", "bluefish22"},
		{"i have an iphone 12", "got a pixel 9 now", "iphone"},
		{"call me sam", "actually call me jo", "sam"},
		{"my flight is at 6am", "flight got changed to 9pm", "6am"},
		{"my dentist is dr patel", "my dentist is dr wong now", "patel"},
		{"my goal is 70kg", "new goal is 68kg", "70kg"},
		{"always answer in french", "from now on answer in german", "french"},
		{"swimming is on thursdays", "he went up a group so lessons are mondays now", "thursdays"},
		{"we invited 120 guests", "we cut the list down to 75", "120"},
		{"im on vodafone", "went over to ee", "vodafone"},
		{"its a 2013 corsa", "corsa went for scrap, picked up a yaris yesterday", "corsa"},
		{"im a nurse", "im a teacher now", "nurse"},
		{"i live in leeds", "sorry i meant york not leeds", "leeds"},
		{"my budget is 500", "make that 700", "500"},
		{"i work at tesco", "i dont work at tesco anymore", "i work at"},
		{"i work at tesco", "i left tesco", "i work at"},
		{"i work at tesco", "i quit my job", "tesco"},
		{"i smoke", "i dont smoke anymore", "i smoke"},
		{"i love sushi", "i dont like sushi anymore", "love"},
		{"i drink coffee every morning", "i quit coffee", "morning"},
		{"yoga is on tuesdays", "yoga moved to thursdays", "tuesdays"},
		{"my locker code is 4817", "my locker code is 9922", "4817"},
	} {
		if !isStillHeld(tc[0], "Hello", tc[2]) || isStillHeld(tc[0], tc[1], tc[2]) {
			t.Errorf("%q was never saved, or outlives %q", tc[0], tc[1])
		}
	}
}

func TestWhatOnlyLooksLikeAChangeReplacesNothing(t *testing.T) {
	for _, tc := range [][3]string{
		{"my cat is called miso", "my dog is called rex", "miso"},
		{"i like jazz", "i like hiking now", "jazz"},
		{"im allergic to nuts", "im allergic to shellfish now too", "nuts"},
		{"my sister is called ana", "my other sister is called bea", "ana"},
		{"my son is 5", "my daughter is 8 now", "5"},
		{"i live in leeds", "im in paris for the weekend", "leeds"},
		{"i live in leeds", "my friend moved to york", "leeds"},
		{"my birthday is 3 may", "the meeting moved to 9 june", "3 may"},
		{"i work at tesco", "im at costa right now", "tesco"},
		{"my rent is $900", "my salary went up to $52k", "900"},
		{"my cat is called miso", "my cat is called tofu", "miso"},
		{"im a nurse", "im a big reader", "nurse"},
		{"i live in leeds", "thinking of moving to york", "leeds"},
		{"i drive a ford", "my wife got a new honda", "ford"},
		{"i live in leeds", "i used to live in hull", "leeds"},
		{"my son lives in seattle", "my son will be in london for a fortnight", "seattle"},
		{"im an illustrator", "hes just qualified as a pharmacist", "illustrator"},
		{"my cat is called biscuit", "weve also got a kitten now called mabel", "biscuit"},
		{"my exam is on 3 may", "my dentist appointment is on 9 june", "3 may"},
		{"i take sertraline", "i take ibuprofen for my knee", "sertraline"},
		{"always answer in french", "keep your answers short", "french"},
		{"i drive a fiesta", "what car do i drive?", "fiesta"},
		{"yoga is on tuesdays", "choir moved to thursdays", "tuesdays"},
		{"i live in leeds", "the meeting moved to london", "leeds"},
		{"i live in leeds", "i nearly moved to york but didnt", "leeds"},
		{"i live in leeds", "i havent moved to york", "leeds"},
		{"i drive a fiesta", "im driving a rental golf this week", "fiesta"},
		{"our wedding is on 14 june", "i got a new job starting 2 august", "14 june"},
		{"my exam is on 3 may", "i just booked the dentist for 9 june", "3 may"},
		{"i get paid on fridays", "i started yoga on mondays", "fridays"},
		{"i play football on tuesdays", "actually i have a meeting on friday", "tuesdays"},
		{"im vegetarian and allergic to nuts", "im not vegetarian anymore", "nuts"},
		{"i have a dog called rex and a cat called milo", "rex died", "milo"},
		{"i work at tesco", "im driving to aldi now", "tesco"},
		{"i play piano", "i started playing guitar", "piano"},
	} {
		if !isStillHeld(tc[0], tc[1], tc[2]) {
			t.Errorf("%q has replaced %q", tc[1], tc[0])
		}
	}
}

func TestAChangeOfOneThingIsNoRivalToAnAnswerAboutAnother(t *testing.T) {
	told := []string{"my name is priya", "i live in leeds", "rent is 800", "rent went up to 900", "my friend dave moved to hull"}
	for question, want := range map[string]string{"whats my name": "priya", "where do i live": "leeds"} {
		got := talk(t, memtest.Settings("strategy", "none", "saved", "dated"), append(told, question)...)
		if !strings.Contains(got, want) || strings.Contains(got, guess) {
			t.Errorf("%s: got %s", question, got)
		}
	}
}
