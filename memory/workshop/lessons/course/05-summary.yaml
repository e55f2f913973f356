title: A running summary, and what it loses
summary: Replace the messages with a short text that is rewritten after every turn.
minutes: 5
settings: {strategy: summary, summary_limit: 48}
steps:
  - text: >
      This strategy keeps no messages. After each turn, a second call to a model rewrites a **summary**, and the next prompt
      holds only that. Its cap here is 48 tokens. Someone is arranging a birthday lunch.
    watch: summary
    script:
      - user: Hello there! My father turns 70 on 12 June.
        ai: What a lovely occasion. Are you thinking of a big party, or something quieter?
      - user: The table should be in the garden.
        ai: A long lunch suits that well, and is easier for everyone than an evening out.
    then: >
      The summary has the date, and has dropped the greeting and the pleasantries. It takes {summary_tokens} tokens.
      It also took work: {turns} turns have made {calls} calls. The built-in model summarises by picking sentences;
      a real one would write its own.
    claims: [summary has 12 June, summary has garden, summary lacks Hello, summary lacks lovely, calls = 4, window_messages = 0]
  - text: More facts arrive, and the cap stays where it is. Underlined words are new, and struck-out words have gone.
    watch: summary
    predict: {question: "Will the table in the garden survive?", yes_if: summary has garden}
    script:
      - user: We will be 11 people.
        ai: For a group like that, most places ask you to choose from a set menu.
      - user: My aunt Rosa is allergic to walnuts.
        ai: Tell the kitchen when you book, and remind them on the day.
      - user: I have booked the Old Mill for 1 pm.
        ai: Good. Ask whether you may bring your own cake.
    then: >
      There was no room for everything, so the summariser chose. It favours names, dates and numbers, and the table had none of those.
      It cannot know what you will ask later.
    claims: [prompt has garden, summary lacks garden, summary has 12 June, summary has walnuts, summary_tokens <= 48]
  - text: The birthday came up in the very first message, five turns ago. A window of this size would have lost it.
    watch: prompt
    predict: {question: "Will it know the date?", yes_if: reply has 12 June}
    ask: When does my father turn 70?
    then: >
      It answered from the summary, with a prompt of {prompt_tokens} tokens where full history would take {full_prompt_tokens}.
      A summary forgets by importance, where a window forgets by age.
    claims: [reply has 12 June, prompt_tokens < 0.6 * full_prompt_tokens]
  - text: The next question is about something that the assistant said itself, only two turns ago.
    watch: prompt
    predict: {question: "Will it know what it advised?", yes_if: reply has bring your own cake}
    ask: What did you say about the cake?
    then: >
      Even the latest exchange is gone unless the summary took it in, so "what did you just say?" can fail.
      And each summary is written from the one before, never from the old messages: what one version drops, no later one gets back.
    claims: [prompt lacks bring your own cake, reply lacks bring your own cake]
challenge:
  text: >
    Get the table in the garden back into the summary, keep the rest, and stay small.
    Changing a setting here rebuilds the summary from turn 1, which a real application could not do cheaply.
  watch: summary
  goals:
    - {label: The summary has the table in the garden, checks: [summary has table, summary has garden]}
    - {label: "It has 12 June, Rosa's walnuts and the Old Mill", checks: [summary has 12 June, summary has Rosa, summary has walnuts, summary has Old Mill]}
    - {label: "It takes at most 80 tokens (now {summary_tokens})", checks: [summary_tokens <= 80]}
  hint: There are two ways. Raise the Summary cap under More settings, or press Edit and write a tighter summary yourself.
  then: A larger cap buys detail, and so does tighter writing. With a real model, the summary prompt is where you say what must never be dropped.
  solution:
    set: {summary_limit: 72}
