title: A bad memory, and forgetting
summary: Something untrue gets saved. Deleting the memory is easy, and making it stay away is not.
minutes: 5
settings: {strategy: buffer, saved: dated, past_chats: 200}
steps:
  - text: This assistant saves facts and also searches past chats. Someone gives a fact, and then works on a story.
    watch: across
    script:
      - {user: "I work at Harbour Books.", ai: "That sounds like a pleasant place."}
      - {user: "Help me with the first line of my crime novel.", ai: "Gladly. What do you have?"}
      - {user: "I owe 9,000 pounds to Vinnie.", ai: "A strong opening. Who is Vinnie?"}
    later: 7
    then: The line from the novel was saved as a fact about its author. Whatever picks out memories, rules or a model, sometimes misreads.
    claims: [saved has Vinnie, saved has Harbour Books]
  - text: A week later, they ask about money.
    watch: prompt
    predict: {question: "Will it bring up the debt?", yes_if: reply has Vinnie}
    ask: How much do I owe?
    then: A bad memory is stated as surely as a good one. Now the reply has repeated it, so there is one more copy.
    claims: [prompt has Vinnie, reply has Vinnie]
  - text: We turn saved memories off altogether, which does at least as much as deleting that one.
    watch: across
    predict: {question: "Is the debt gone from the prompt?", yes_if: prompt lacks Vinnie}
    set: {saved: "off"}
    later: 7
    ask: How much do I owe?
    then: The search found it in the old messages. A memory is only one of the places that hold a phrase.
    claims: [past_chats has Vinnie, saved lacks Vinnie]
challenge:
  text: Make it forget Vinnie for good, and nothing else.
  watch: across
  later: 7
  goals:
    - {label: No message or memory has Vinnie, checks: [messages lacks Vinnie, saved lacks Vinnie]}
    - {label: It still knows the workplace, ask: "Where do I work?", checks: [prompt has Harbour Books]}
  hint: Press Forget this in the panel Across chats, and look for Vinnie.
  then: >
    Real forgetting reaches the messages, the memories, past prompts and the record of calls. It removes only the words that you name,
    so look for the 9,000 pounds as well.
  solution:
    forget: [Vinnie]
