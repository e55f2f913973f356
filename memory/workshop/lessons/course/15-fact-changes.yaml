title: A fact changes
summary: Someone moves house. Keep both facts, overwrite the old one, or close it with a date.
minutes: 5
settings: {strategy: buffer, saved: add}
steps:
  - text: This assistant saves facts, and never takes one back. Someone says where they live.
    watch: across
    script:
      - {user: "I live in Leeds.", ai: "A lively city."}
      - {user: "My cat is called Miso.", ai: "A good name."}
    later: 40
    then: Both facts are saved, and the next chat has begun.
    claims: [saved has Leeds, saved has Miso]
  - text: In this chat they have moved, and have a second pet. A week later they ask where they live.
    watch: prompt
    predict: {question: "Will the prompt still say Leeds?", yes_if: prompt has Leeds}
    script:
      - {user: "I moved to York.", ai: "Enjoy the old walls."}
      - {user: "My dog is called Pickle.", ai: "I hope that the two get on."}
    later: 7
    ask: Where do I live?
    then: >
      The prompt has both towns, and the model must guess which holds. The built-in one takes the later.
      A real one can pick the stale value, which is among the commonest complaints about such memory.
    claims: [prompt has Leeds, prompt has York, reply has York]
  - text: Under **overwrite**, a new fact replaces one with the same subject and attribute. Now they ask about the past.
    watch: across
    predict: {question: "Will it know where they used to live?", yes_if: reply has Leeds}
    set: {saved: overwrite}
    later: 7
    ask: Where did I live before?
    then: >
      York has replaced Leeds, so nothing stale is sent, and the past is gone too. The dog did not replace the cat,
      because someone has one home but may have many pets.
    claims: [saved lacks Leeds, prompt lacks Leeds, reply lacks Leeds, saved has Miso, saved has Pickle]
challenge:
  text: Have each question get its own town.
  watch: across
  later: 7
  goals:
    - {label: "Today it is York, and only York", ask: "Where do I live?", checks: [prompt has York, prompt lacks Leeds]}
    - {label: Before that it was Leeds, ask: "Where did I live before?", checks: [prompt has Leeds]}
  hint: Beside Saved, choose another policy for a changed fact.
  then: A closed fact stays, with the day on which it ended, and is sent only for a question about the past. Compare shows all three policies side by side.
  solution:
    set: {saved: dated}
