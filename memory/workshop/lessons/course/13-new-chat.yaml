title: A new chat forgets
summary: Every strategy stops at the end of its chat. See what it takes to remember next week.
minutes: 4
settings: {strategy: buffer}
steps:
  - text: This chat has full history, which never loses a word. Someone tells it two things, and asks for one of them.
    watch: prompt
    script:
      - {user: "My dog is called Pickle.", ai: "A good name for a dog."}
      - {user: "I work at Harbour Books.", ai: "That sounds like a pleasant place."}
    ask: What is my dog called?
    then: It knows, because the whole chat is in the prompt.
    claims: [prompt has Pickle, reply has Pickle]
  - text: A week passes. The same person opens a new chat with the same settings, and asks again.
    watch: prompt
    predict: {question: "Will it still know the dog's name?", yes_if: reply has Pickle}
    later: 7
    ask: What is my dog called?
    then: >
      The prompt had only {prompt_tokens} tokens. Full history means the history of *this* chat, and a new one starts empty.
      When an assistant knows you next week, its application has stored something and put it back.
    claims: [prompt lacks Pickle, reply lacks Pickle]
  - text: Here is one way. After each turn, a call picks out the facts in your message and **saves** them. We turn that on, and let another week pass.
    watch: across
    predict: {question: "Will it know now?", yes_if: reply has Pickle}
    set: {saved: dated}
    later: 7
    ask: What is my dog called?
    then: >
      The model is no different. Two saved memories went into the prompt, and the panel shows where each came from.
      Saving took a call after every turn, which is on the bill.
    claims: [saved has Pickle, saved has Harbour Books, prompt has Pickle, reply has Pickle]
challenge:
  text: Another week passes. Have it know where you work without saving anything.
  watch: across
  later: 7
  goals:
    - {label: Saved memories and the profile are off, checks: [saved is off, profile is 0]}
    - {label: The prompt has the workplace, ask: "Where do I work?", checks: [past_chats has Harbour Books]}
  hint: In the panel Across chats, untick Saved and tick Search.
  then: A search of past chats needs no call, and keeps your exact words. But it finds only what is worded like the question.
  solution:
    set: {saved: "off", past_chats: 200}
