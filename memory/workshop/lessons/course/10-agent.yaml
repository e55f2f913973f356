title: An agent with and without memory
summary: A model that can search still needs memory to know what to search for.
minutes: 4
settings: {strategy: window, k: 3, agent: true}
steps:
  - text: >
      An **agent** is a model in a loop. It writes a thought and an action, the application carries the action out and adds the
      result to the prompt, and the model is called again. This one has a single tool: a search of some passages about countries.
    watch: chat
    predict: {question: "Will one question take more than one call?", yes_if: calls > 1}
    ask: What is the capital of Kenya?
    then: >
      It took {calls} calls: one to decide on a search, and one to answer from what was found. Each step is shown above the reply, and opens with its prompt.
      Only your question and the final answer go into memory.
    claims: [calls = 2, search has Kenya, reply has Nairobi, window_messages = 2]
  - text: The next question does not name a country. The search tool knows nothing of this chat.
    watch: chat
    predict: {question: "Will it search for the right country?", yes_if: search has Kenya}
    ask: And what is their currency?
    then: >
      Look at the line that starts with Search. It says Kenya, though your message did not. The model found that in the window and wrote it
      into the search. The tool supplied the fact, and memory supplied the question.
    claims: [prompt has Kenya, search has Kenya, reply has shilling]
  - text: This step switches memory off. The agent keeps its tool, and the passages still have the answer.
    watch: chat
    predict: {question: "Will it search for the right country?", yes_if: search has Kenya}
    set: {strategy: none}
    ask: And what language do they speak?
    then: >
      Nothing in the prompt says who "they" are, so there is nothing to search for. A tool gives a model knowledge of the world.
      It gives it none of the conversation.
    claims: [prompt lacks Kenya, search lacks Kenya, reply lacks Swahili]
challenge:
  text: >
    Here is a new chat, in which some small talk comes after the country. Give the agent enough memory, and then ask it
    "And what is their currency?" without naming the country.
  watch: toolbar
  clear: true
  set: {strategy: window, k: 1, agent: true}
  script:
    - {user: "What is the capital of Peru?", ai: "The capital of Peru is Lima."}
    - {user: "Thanks, that is helpful.", ai: "You are welcome."}
    - {user: "I should start packing soon.", ai: "Take layers, and good shoes."}
  goals:
    - {label: "First, get Peru into the window", checks: [window has Peru]}
    - {label: "Then ask about the currency, without naming Peru", checks: [input lacks Peru, input lacks Lima, input has currency]}
    - {label: The agent searched for Peru, checks: [search has Peru]}
  hint: With k = 1 the window has only the packing. Raise k until the first goal is met, and then ask. Each try pushes Peru one exchange further back.
  then: An agent sends its memory again with every step, so memory costs it more than it costs a plain chat, and it cannot do without it.
  solution:
    set: {k: 3}
    say: ["And what is their currency?"]
