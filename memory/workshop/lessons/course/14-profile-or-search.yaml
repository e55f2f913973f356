title: Profile or search
summary: A search finds what you ask about. A profile is there even when you do not ask.
minutes: 5
settings: {strategy: buffer, past_chats: 70}
steps:
  - text: This assistant searches earlier chats for messages like the new one. Someone mentions a few things, and comes back a week later.
    watch: across
    predict: {question: "Will it find the locker's code?", yes_if: reply has 4817}
    script:
      - {user: "I am allergic to peanuts.", ai: "I will keep that in mind."}
      - {user: "Always answer in one sentence.", ai: "Understood."}
      - {user: "I live in Ghent.", ai: "A handsome city."}
      - {user: "My bike is a green Raleigh.", ai: "A classic."}
      - {user: "My locker code is 4817.", ai: "Noted."}
      - {user: "My sister Femke teaches the cello.", ai: "A lovely instrument."}
      - {user: "My passport expires in October.", ai: "Renew it early."}
      - {user: "I collect old railway maps.", ai: "They make good posters."}
    later: 7
    ask: What is my locker code?
    then: The question shared its words with one old message, so the search found it. That took no call to a model.
    claims: [past_chats has 4817, reply has 4817]
  - text: A week later comes a request for which the allergy matters very much.
    watch: prompt
    predict: {question: "Will the prompt mention the peanuts?", yes_if: prompt has peanuts}
    later: 7
    ask: How do I make satay sauce?
    then: >
      No word of the request points to the allergy, or to the wish for short answers, so the search found neither.
      What should govern every answer is just what nobody asks about.
    claims: [prompt lacks peanuts, prompt lacks one sentence]
  - text: A **profile** is a short text that goes into every prompt. We turn the search off, and give a profile 50 tokens.
    watch: across
    predict: {question: "Will the prompt mention the peanuts now?", yes_if: prompt has peanuts}
    set: {past_chats: 0, profile: 50}
    later: 7
    ask: How do I make satay sauce?
    then: >
      Standing instructions go in first, and then the main facts. The profile opens the prompt and seldom changes, so a provider can cache it.
      But it is small, and the locker's code had no room.
    claims: [profile has peanuts, profile has one sentence, prompt lacks 4817]
challenge:
  text: Keep the profile small, and give both questions what they need.
  watch: across
  later: 7
  goals:
    - {label: The allergy is sent with the recipe, ask: "How do I make satay sauce?", checks: [prompt has peanuts]}
    - {label: The code is sent when it is asked for, ask: "What is my locker code?", checks: [prompt has 4817]}
    - {label: The profile still has 50 tokens, checks: [profile is 50]}
  hint: The kinds of memory add to each other. Tick Search as well.
  then: Real assistants use both, a small profile for what always matters and a search for the many things that seldom do.
  solution:
    set: {past_chats: 200}
