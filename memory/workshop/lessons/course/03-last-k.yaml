title: The last k exchanges
summary: Keep the newest few exchanges and drop the rest. The cost levels off, and facts fall off the end.
minutes: 4
settings: {strategy: window, k: 2}
steps:
  - text: >
      An **exchange** is one message and its reply. This strategy keeps the last *k* of them, here 2, in a **window**
      that slides along the chat. Someone is about to look after a neighbour's flat.
    watch: window
    script:
      - user: I'm looking after my neighbour's flat. The door code is 4172.
        ai: Noted. Is there anything in there that needs feeding or watering?
      - user: Her cat is called Pepper.
        ai: Cats like routine, so try to visit at the same times each day.
      - user: There are also a lot of ferns.
        ai: Keep their soil damp, and keep them out of direct sun.
    then: >
      The third exchange pushed the first one out. The prompt beside it still has it, because that shows what was **Sent** before this reply;
      its **Next** view shows what is left. However long the talk goes on, the window will hold {window_messages} messages.
    claims: [window_messages = 4, window lacks 4172, window has Pepper]
  - text: The cat was mentioned two exchanges ago.
    watch: prompt
    predict: {question: "Will it know the cat's name?", yes_if: reply has Pepper}
    ask: What is the cat called?
    then: It was the oldest thing left in the prompt, and that was enough. A fact in the window is there word for word, however near the edge.
    claims: [prompt has Pepper, reply has Pepper]
  - text: The door code matters far more than the ferns do.
    watch: prompt
    predict: {question: "Will it know the door code?", yes_if: reply has 4172}
    ask: What is the door code?
    then: >
      A window goes by age alone. It kept the ferns and dropped the code, and nothing tells the model that anything is missing.
      The built-in model admits it. A real one may make a code up.
    claims: [prompt lacks 4172, prompt has ferns, reply lacks 4172]
  - text: By now the message that named the cat has left the window too. The step asks once more.
    watch: prompt
    predict: {question: "Will it still know the cat's name?", yes_if: reply has Pepper}
    ask: What is the cat called?
    then: >
      It read the name in its own earlier answer. A fact lasts for as long as someone keeps repeating it,
      which is why a window can seem to work in a test and then fail on something that was said only once.
    claims: [prompt has Pepper, reply has Pepper, reply has my earlier answer]
challenge:
  text: >
    Here is a new chat, about a parcel. Find the *k* that keeps the tracking number without sending more than it must.
  watch: toolbar
  clear: true
  set: {strategy: window, k: 2}
  script:
    - {user: "Hello, I am waiting for a parcel.", ai: "I can help with that. When did you order it?"}
    - {user: "It was over a week ago, I think.", ai: "That is longer than usual. Do you have a tracking number?"}
    - {user: "The tracking number is QX5530.", ai: "Thank you. It is at the depot, waiting for a van."}
    - {user: "Could I collect it myself?", ai: "Yes, if you bring something with your name on it."}
    - {user: "Is there anywhere to park?", ai: "There are a few spaces by the main gate."}
    - {user: "And is it open in the evening?", ai: "It is open until eight on weekdays."}
  goals:
    - {label: The strategy is Last k exchanges, checks: [strategy is window]}
    - {label: The window has the exchange with QX5530, checks: [window has QX5530, window has waiting for a van]}
    - {label: "It has nothing older (now {window_messages} messages)", checks: [oldest has The tracking number is]}
  hint: Move the slider, and watch the first message in the Recent window panel. Each message of your own takes a place too.
  then: That k is right for this moment only. As the talk goes on the number slides out again, so no k is safe for a fact that must last.
  solution:
    set: {k: 4}
