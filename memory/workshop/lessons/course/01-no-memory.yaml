title: A model has no memory
summary: Tell it your name, ask for it back, and see what it was really sent.
minutes: 3
settings: {strategy: none}
steps:
  - text: >
      A chat feels like talking to someone who is listening. Underneath, each reply comes from one call to a model,
      and the model is given one piece of text: the **prompt**. This step introduces you as Imani.
    watch: prompt
    ask: My name is Imani and I live in Leeds.
    then: >
      That panel is everything the model received: some instructions and your message, {prompt_tokens} tokens in all.
      A **token** is the unit in which models read and charge, about three quarters of a word.
    claims: [window_messages = 0, prompt_tokens < 60]
  - text: Your name is right there in the chat, one message up. This step asks for it.
    watch: prompt
    predict: {question: "Will it know your name?", yes_if: reply has Imani}
    ask: What is my name?
    then: >
      Look for "Imani" in the prompt. It is not there. The chat on your screen is for you; the model never saw it.
      It did not forget your name, because it kept nothing from the first call to forget.
    claims: [prompt lacks Imani, reply lacks Imani]
  - text: >
      This step changes one thing. With **Full history**, the application pastes every earlier message into the prompt.
      The model is the same one, and has learnt nothing since.
    watch: prompt
    predict: {question: "Will it know your name this time?", yes_if: reply has Imani}
    set: {strategy: buffer}
    ask: What is my name?
    then: >
      The new blue part is your earlier messages, sent again. The model read your name there, as it would in any text.
      That is all "memory" is: whatever the application puts back into the prompt. Here it took the prompt
      from {before_prompt_tokens} tokens to {prompt_tokens}.
    claims: [prompt has Imani, reply has Imani, prompt_tokens > before_prompt_tokens]
challenge:
  text: >
    Here is an empty chat, with memory off again. Leave it off, and still get the model to tell you that you live in Leeds.
    Type in the chat yourself this time.
  watch: chat
  clear: true
  set: {strategy: none}
  goals:
    - {label: Memory is off, checks: [strategy is none, recall is 0, entities is false]}
    - {label: Its last reply says Leeds, checks: [reply has Leeds]}
  hint: The model reads all of the prompt, and your new message is part of that. Send two sentences in one message, the fact and then "Where do I live?"
  then: You did by hand what every kind of memory does for you. The other lessons are about choosing what to put in, and what that costs.
  solution:
    say: ["I live in Leeds. Where do I live?"]
