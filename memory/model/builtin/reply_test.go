package builtin_test

import (
	"strings"
	"testing"

	"memplay/memory"
	"memplay/memory/memtest"
	"memplay/memory/model"
	"memplay/memory/policy"
)

const (
	unknown = "word matching found nothing"
	guess   = "not sure"
)

// talk sends each message in turn and returns the last reply.
func talk(t *testing.T, s memory.Settings, messages ...string) string {
	t.Helper()
	m, reply, roles := policy.New(s), "", memtest.Offline().Roles(model.MayCall)
	for _, message := range messages {
		turn, err := m.Ask(t.Context(), roles, message, func(memory.Partial) {})
		if err != nil {
			t.Fatalf("%q: %v", message, err)
		}
		m, reply = turn.UpdateMemory(t.Context(), roles).After, turn.Reply().Content
	}
	return reply
}

func withStrategy(name string) memory.Settings {
	s := policy.Defaults()
	s.Strategy = name
	return s
}

// Each row is the messages, separated by |, and what the last reply must hold.
var conversations = [][2]string{
	{"My name is Sam.|What is my name?", "Sam"},
	{"hi im sam|whats my name", "sam"},
	{"Hello, I'm Priya and I live in Leeds.|Who am I?", "Priya"},
	{"Call me Jo.|Do you remember my name?", "Jo"},
	{"I'm tired.|What's my name?", unknown},
	{"My dog's name is Rex.|What is my name?", unknown},
	{"I have a dog named Rex.|What is my name?", unknown},
	{"My name is Sam.|What is my dog's name?", unknown},
	{"My name is Sam.|I have a dog called Rex.|What's my dog's name?", "Rex"},
	{"I have a cat. Her name is Miso.|What is my cat called?", "Miso"},
	{"I have a cat.|Her name is Miso.|What is my pet's name?", "Miso"},
	{"I have a cat called Miso.|What is my dog's name?", unknown},
	{"My sister Ana lives in Rome.|My sister visited Oslo.|What is my sister's name?", "Ana"},
	{"My sister Ana lives in Rome.|Where does my sister live?", "Rome"},
	{"My sister Ana lives in Rome.|Where does Ana live?", "Rome"},
	{"My sister Ana lives in Rome.|Where does my brother live?", unknown},
	{"My sister Ana lives in Rome.|Where do I live?", unknown},
	{"Tom lives in Rome.|Where do I live?", unknown},
	{"Tom lives in Rome.|Where does Lucy live?", unknown},
	{"My sister is Ana.|She lives in Rome.|Where does Ana live?", "Rome"},
	{"I live in Leeds.|My sister lives in Rome.|Where do I live?", "Leeds"},
	{"I live in Leeds.|I moved to York last week.|Where do I live?", "York"},
	{"I live in Leeds.|Which city do I live in?", "Leeds"},
	{"I'm from Ghana.|Where am I from?", "Ghana"},
	{"I'm a nurse.|What do I do for a living?", "nurse"},
	{"I work as a teacher.|What is my job?", "teacher"},
	{"I live in Leeds.|What do I do for a living?", unknown},
	{"I work at Siemens.|Where do I work?", "Siemens"},
	{"My brother is a pilot.|What does my brother do?", "pilot"},
	{"I am 34 years old.|How old am I?", "34"},
	{"I'm 34.|My son is 7.|How old am I?", "34"},
	{"I'm 34.|My son is 7.|How old is my son?", "7"},
	{"My son is 7.|How old am I?", unknown},
	{"My favourite food is pizza.|What's my favorite color?", unknown},
	{"My favourite colour is teal.|My favourite food is pizza.|What's my favorite color?", "teal"},
	{"My favourite colour is teal.|My favourite food is pizza.|What is my favourite food?", "pizza"},
	{"I love green.|What colour do I like?", "green"},
	{"I like pizza.|What food do I like?", "pizza"},
	{"I love hiking.|What are my hobbies?", "hiking"},
	{"I drive a red Volvo.|What colour is my car?", "red"},
	{"I drive a red Volvo.|What car do I have?", "Volvo"},
	{"I'm allergic to peanuts.|What am I allergic to?", "peanuts"},
	{"I'm allergic to peanuts.|Do I have any allergies?", "peanuts"},
	{"I'm allergic to peanuts.|What can't I eat?", "peanuts"},
	{"I'm vegetarian.|What food should I avoid?", "vegetarian"},
	{"My budget is 900 euros.|That is over my budget.|What is my budget?", "900"},
	{"My budget is 900 euros.|How much can I spend?", "900"},
	{"My budget is 900 euros.|My budget is 1200 euros.|What's my budget?", "1200"},
	{"My budget is 900 euros.|What's my budget?|Actually, make that 1200.|What's my budget?", "1200"},
	{"The meeting is on Tuesday.|The meeting was moved to Friday.|When is the meeting?", "Friday"},
	{"The meeting is on Tuesday.|Sorry, it's on Friday.|When is the meeting?", "Friday"},
	{"The meeting is on Tuesday.|The meeting is in room 4.|When is the meeting?", "Tuesday"},
	{"My flight is at 9:40.|When does my flight leave?", "9:40"},
	{"My doctor appointment is on Tuesday.|When is my dentist appointment?", unknown},
	{"The door code is 4411.|What is my locker code?", unknown},
	{"The password is tulip42.|What's the wifi password?", "tulip42"},
	{"My order number is A-99812 and it has not arrived.|What was my order number?", "A-99812"},
	{"My phone number is 555-0199.|What is my order number?", unknown},
	{"I have two kids.|How many children do I have?", "two"},
	{"My birthday is 3 March.|When was I born?", "3 March"},
	{"I left the keys under the mat.|Where are my keys?", "mat"},
	{"I land in Porto on 14 May.|When do I land?", "14 May"},
	{"I land in Porto on 14 May.|Where am I going?", "Porto"},
	{"We decided to use Postgres.|Which database did we decide on?", "Postgres"},
	{"Remember that the secret word is pumpkin.|What is the secret word?", "pumpkin"},
	{"Can you book a table for 8 at Luigi's?|How many people is the table for?", "8"},
	{"Dr. Okafor is my dentist.|Who is my dentist?", "Dr. Okafor"},
	{"I'm Lee.|I live in Cork.|What's my name and where do I live?", "Lee"},
	{"I'm Lee.|I live in Cork.|What's my name and where do I live?", "Cork"},
	{"My PIN is 2231. What is my PIN?", "this message"},
	{"I live in Paris.|What is the capital of France?", unknown},
	{"What is my name?|What is my name?", unknown},
	{"I'm Lee.|I like jazz.|What do you know about me?", "jazz"},
	{"I like jazz.|I like rain.|What was my first message?", "jazz"},
	{"I like jazz.|I like rain.|What did I just say?", "rain"},
	{"我叫小明，住在北京。|我叫什么名字？", "小明"},
	{"我叫小明，住在北京。|我住在哪里？", "北京"},
	{"我叫小明，住在北京。|我的狗几岁？", unknown},
	{"Vivo en Sevilla.|¿Dónde vivo?", "Sevilla"},
	{"Mein Hund heißt Bello.|Wie heißt mein Hund?", "Bello"},
	{"What is 12 times (3 + 4)?", "= 84"},
	{"7/2?", "= 3.5"},
	{"what's 15% of 1,200", "= 180"},
	{"0.1 + 0.2", "= 0.3"},
	{"What is 5 - -3?", "= 8"},
	{"What is 1/0?", "no value"},
	{"What happens on 3/4?", unknown},
	{"Biscuit is my beagle. He is four years old.|Biscuit just turned five.|How old is my dog?", "five"},
	{"My thesis is about coral reefs.|Remind me what my thesis topic is", "not sure. This comes closest:\nYou said: “My thesis"},
	{"I can't stand mushrooms.|What food do I hate?", "mushrooms"},
	{"i'm daniel, nice to meet you|who am i?", "daniel"},
	{"i'm a barista|what's my job?", "barista"},
	{"Remember this number: 4821|What number did I ask you to remember?", "4821"},
	{"My roommate Kate is from Ireland.|I'm from Texas.|Where's Kate from?", "Ireland"},
	{"my favorite color is blue|tell me a joke|i changed my mind, its green now|whats my favorite color", "green"},
	{"My dad's birthday is June 9.|When is my birthday?", unknown},
	{"Ticket ABC-123 is assigned to Wei|who's working on ABC-123", "Wei"},
	{"1/0", "no value"},
	{"my email is kim@example.org|what's my email address", "kim@"},
	{"Remember this number: 48213|What number did I give you?", "48213"},
	{"The project is codenamed Falcon|What's the project called?", "Falcon"},
	{"I have a beagle called Biscuit|What's my dog's name?", "Biscuit"},
	{"I'm from Nairobi originally|Where did I grow up?", "Nairobi"},
	{"My name is Jon|sorry, typo, it's John|what's my name", "John"},
	{"my favorite color is blue|no wait, green|what's my favorite color", "green"},
	{"I work at Google|I quit and joined Stripe|Where do I work?", "Stripe"},
	{"We use MySQL|We switched to Postgres|Which database do we use?", "Postgres"},
	{"Shopping list:\n- eggs\n- milk|what's on my shopping list?", "eggs, milk"},
	{"prod runs on port 8443|which port does staging run on?", unknown},
	{"The meeting is on Monday|Where is the meeting?", unknown},
	{"Hello!", "Hello!"},
	{"Write a poem about rain.", "not a language model"},
}

func TestAnswersFromThePrompt(t *testing.T) {
	// Under summary, every earlier message reaches the model through the summariser.
	for _, strategy := range []string{"buffer", "summary"} {
		for _, row := range conversations {
			if strategy == "summary" && (strings.Contains(row[0], "first message") || strings.Contains(row[0], "just say")) {
				continue
			}
			if reply := talk(t, withStrategy(strategy), strings.Split(row[0], "|")...); !strings.Contains(reply, row[1]) {
				t.Errorf("%s: %s\n  got %q, want %q in it", strategy, row[0], reply, row[1])
			}
		}
	}
}

func TestForgetsWhatTheStrategyForgot(t *testing.T) {
	messages := []string{"My locker code is 7731.", "The sky is clear.", "I had soup.", "What is my locker code?"}
	for _, tc := range []struct {
		strategy string
		k        int
		want     string
	}{
		{"none", 3, unknown},
		{"window", 2, unknown},
		{"window", 3, "You said: “My locker code is 7731.” (from the recent window)"},
		{"summary", 3, "You said: “My locker code is 7731.” (from the summary)"},
	} {
		s := withStrategy(tc.strategy)
		s.K = tc.k
		if reply := talk(t, s, messages...); !strings.Contains(reply, tc.want) {
			t.Errorf("%s, k %d: got %q, want %q", tc.strategy, tc.k, reply, tc.want)
		}
	}
}

func TestSaysWhenOnlyItsOwnAnswerHoldsTheFact(t *testing.T) {
	s := withStrategy("window")
	s.K = 1
	reply := talk(t, s, "My name is Sam.", "What is my name?", "What is my name?", "What is my name?")
	if want := "You said: “My name is Sam.” (from my earlier answer in the recent window)"; reply != want {
		t.Errorf("got %q, want %q", reply, want)
	}
}

func TestReadsTheInstructions(t *testing.T) {
	s := withStrategy("none")
	s.Instructions = "Be brief. The shop opens at 9 am."
	if reply := talk(t, s, "When does the shop open?"); !strings.Contains(reply, "9 am.” (from the instructions)") {
		t.Errorf("got %q", reply)
	}
}

func TestAcknowledgesWithoutRepeating(t *testing.T) {
	for _, statement := range []string{"My name is Sam.", "Hi, I'm Sam and I owe 40 euros.", "555-0199", "我叫小明"} {
		reply := talk(t, withStrategy("buffer"), statement)
		if len(reply) > 20 || strings.ContainsAny(reply, "0123456789小") || strings.Contains(reply, "Sam") {
			t.Errorf("%q got %q", statement, reply)
		}
	}
}

func TestEveryKindOfMemoryBringsAFactBack(t *testing.T) {
	messages := []string{"My sister Ana lives in Rome.", "She is a pilot.", "Ana moved to Oslo.", "The sky is clear.", "I had soup."}
	sources := map[string]string{"vector": "a recalled exchange", "entity": "the entity notes", "inline-summary": "the summary"}
	for strategy, source := range sources {
		s := memtest.Settings("strategy", strategy, "k", "1")
		answers := map[string]string{
			"Where does Ana live?":       "Oslo.” (from " + source,
			"What is my sister's name?":  "Ana",
			"Where does my sister live?": "Oslo",
			"Where does Tom live?":       unknown,
		}
		for question, want := range answers {
			if reply := talk(t, s, append(messages, question)...); !strings.Contains(reply, want) {
				t.Errorf("%s: %s got %q, want %q", strategy, question, reply, want)
			}
		}
	}
}

func TestAgentFollowUps(t *testing.T) {
	for _, tc := range [][3]string{
		{"buffer", "What is the capital of Japan?", "Tokyo"},
		{"buffer", "What is the capital of Japan?|and what is their currency?", "yen"},
		{"summary", "What is the capital of Japan?|and what is their currency?", "yen"},
		{"none", "What is the capital of Japan?|and what is their currency?", "cannot search"},
		{"buffer", "What is the capital of Japan?|What is the capital of Peru?|What language do they speak there?", "Spanish"},
		{"buffer", "What is the currency of Peru?|What is the capital of Japan?|And what is their currency?", "yen"},
		{"buffer", "What is the currency of Japan?|And Ghana?", "cedi"},
		{"buffer", "whats the capital of kenya|how many people live there?", "55 million"},
		{"buffer", "I am going to South Korea.|What is its capital?", "Seoul"},
		{"buffer", "Which country has Machu Picchu?", "Peru"},
		{"buffer", "What is the currency of Kenya?|What is the capital of South Korea?|Thanks! And the currency?", "won"},
		{"buffer", "What is the capital of South Korea?|What is the capital of North Korea?", "did not find"},
		{"buffer", "Where is Machu Picchu?|What do they speak there?", "Spanish"},
		{"buffer", "What is the capital of Italy?|What language do they speak?|What about Brazil?", "Portuguese"},
		{"buffer", "What is the currency of Kenya?|I'm going to Egypt next month.|Which currency will I need?", "Egyptian pound"},
		{"buffer", "Tell me Kenya's capital.", "Nairobi"},
		{"buffer", "What's the population of the USA?", "340 million"},
		{"buffer", "The meeting is on Monday.|When is the meeting?", "Monday"},
		{"buffer", "Ana is a pilot. She lives in Oslo.|Where does she live?", "Oslo"},
		{"buffer", "What is the capital of Japan?|and france?", "Paris"},
		{"buffer", "What is the capital of Japan?|and france?|what is their currency", "euro"},
		{"buffer", "My sister lives in Lisbon.|where does she live", "You said: “My sister lives in Lisbon.”"},
		{"buffer", "My sister lives in Lisbon.|What language does she speak?", unknown},
		{"buffer", "whats the capital of kenya|and its population", "55 million"},
		{"buffer", "What is the capital of Atlantis?", "did not find"},
		{"buffer", "My name is Sam.|What is my name?", "Sam"},
		{"buffer", "What is 6 times 7?", "42"},
	} {
		reply := talk(t, memtest.Settings("strategy", tc[0], "agent", "true"), strings.Split(tc[1], "|")...)
		if !strings.Contains(reply, tc[2]) {
			t.Errorf("%s: %s\n  got %q, want %q in it", tc[0], tc[1], reply, tc[2])
		}
	}
}
