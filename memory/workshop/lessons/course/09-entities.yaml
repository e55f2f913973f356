title: Entities, and combining memories
summary: Keep a note on each person and place, and send the notes on whoever comes up.
minutes: 5
settings: {strategy: entity, k: 1}
steps:
  - text: >
      An **entity** is anything with a name. After each turn, a call rewrites a short note on each one that was mentioned.
      Besides the notes, this keeps only the last exchange. Someone is staging a play.
    watch: notes
    script:
      - {user: "Priya is playing the queen.", ai: "A big part. She will need time to learn it."}
      - {user: "Marek is building the set.", ai: "Give him the measurements of the stage early."}
      - {user: "Priya rehearses on Tuesday.", ai: "Put her scenes together, then."}
      - {user: "The tickets cost 8 pounds.", ai: "That seems fair for a village hall."}
    then: >
      What was said about Priya, two turns apart, is now in one note. The memory is arranged by subject instead of by time.
      The tickets have no name, so they got no note.
    claims: [notes has queen, notes has Tuesday, notes has building the set, notes lacks 8 pounds]
  - text: Marek was mentioned once, and that exchange has left the window.
    watch: prompt
    predict: {question: "Will it know what Marek does?", yes_if: reply has set}
    ask: What is Marek building?
    then: >
      Your question named him, so his note went into the prompt. Priya's stayed out. With a cast of fifty, the prompt would still
      hold only the notes on those who are being talked about.
    claims: [prompt has building the set, prompt lacks queen, reply has set]
  - text: Facts change. A search of old messages could bring back both the old day and the new one.
    watch: notes
    predict: {question: "Will Priya's note still say Tuesday?", yes_if: notes has Tuesday}
    script:
      - {user: "Priya now rehearses on Thursday.", ai: "I hope that suits the others."}
      - {user: "A prompter would be useful.", ai: "Ask someone with a clear, quiet voice."}
    ask: When does Priya rehearse?
    then: The note was rewritten, so the prompt has the present state and not the history. You can open its earlier versions; the model cannot.
    claims: [notes lacks Tuesday, notes has Thursday, notes lacks prompter, reply has Thursday, prompt lacks Tuesday]
  - text: The last question is about the tickets, which had no name.
    watch: prompt
    predict: {question: "Will it know the ticket price?", yes_if: reply has 8 pounds}
    ask: How much do the tickets cost?
    then: >
      No note has it, and the window has moved on. Every kind of memory has a blind spot: a window has age, a summary has detail,
      recall has wording, and notes have whatever is nameless. That is why applications combine them.
    claims: [prompt lacks 8 pounds, reply lacks 8 pounds]
challenge:
  text: Combine memories so that all three questions get what they need, without falling back on a long window.
  watch: toolbar
  goals:
    - {label: "Marek's note is kept", ask: "What is Marek building?", checks: [notes has building the set, prompt has building the set]}
    - {label: "Priya's day is Thursday", ask: "When does Priya rehearse?", checks: [prompt has Thursday]}
    - {label: The ticket price is back, ask: "How much do the tickets cost?", checks: [prompt has 8 pounds]}
    - {label: "At most 4 messages in the window (now {window_messages})", checks: [window_messages <= 4]}
  hint: Recall and Entities, on the right of the bar, add themselves to any strategy. Either recall or a summary can cover the nameless fact.
  then: Each layer covers another's blind spot, and has its own colour in the prompt. Each also costs tokens, so add one when a lost fact calls for it.
  solution:
    set: {recall: 150}
