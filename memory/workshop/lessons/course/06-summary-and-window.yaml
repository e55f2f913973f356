title: Summary plus recent window
summary: Keep the newest messages word for word, and fold the older ones into a summary.
minutes: 4
settings: {strategy: summary-buffer, limit: 90, summary_limit: 100}
steps:
  - text: >
      A window is exact but short-sighted. A summary reaches far back but is vague. This strategy has both: a window of 90 tokens,
      and a summary of whatever leaves it. Someone is moving house.
    watch: summary
    predict: {question: "Will there be a summary after two short turns?", yes_if: summary_tokens > 0}
    script:
      - user: I'm moving to Cardiff on 3 August.
        ai: Then book the van soon, because summer weekends fill up early.
      - user: The new flat is on floor 4, with no lift.
        ai: Tell the movers that, since they charge for stairs.
    then: Everything still fits the window, so there is nothing to summarise and no extra call. A short chat costs just what full history would.
    claims: [summary_tokens = 0, calls = 2, total_tokens = full_tokens]
  - text: The talk goes on until the window overflows.
    watch: summary
    script:
      - user: I own an upright piano.
        ai: That needs people who have carried one before, and a tuner a few weeks after.
      - user: My budget is 650 pounds.
        ai: It will go further if you do the packing and take the light things yourself.
      - user: What should I pack first?
        ai: Start with books and winter clothes, and leave the kettle for last.
    then: >
      Each message that left the window went into the summary, once, and from then on only the summary speaks for it. Scroll up in the chat to see which: they have turned amber.
      The window is back under its limit, at {window_tokens} tokens.
    claims: [summary has 3 August, window lacks Cardiff, window_tokens <= 90]
  - text: People often refer back to what was just said. The next question is about the last reply.
    watch: chat
    predict: {question: "Will it know what it advised?", yes_if: reply has winter clothes}
    ask: What did you say about the kettle?
    then: The reply says where it found that, which was the window. Recent turns are kept whole, so they never depend on what a summariser thought important.
    claims: [reply has winter clothes, reply has recent window]
  - text: The date of the move left the window several turns ago.
    watch: prompt
    predict: {question: "Will it know the date?", yes_if: reply has 3 August}
    ask: When am I moving?
    then: >
      That came from the summary. The prompt has the two in time order, amber and then blue. It can never outgrow the limit plus the cap,
      with the instructions and your message on top, however long the chat runs.
    claims: [reply has 3 August, reply has from the summary]
challenge:
  text: The challenge starts from bad settings, with a summary cap of 12 tokens, and a window that is far too large. Keep four facts within the budget.
  watch: toolbar
  set: {strategy: summary-buffer, limit: 400, summary_limit: 12}
  goals:
    - {label: Keep Cardiff, ask: "Where am I moving to?", checks: [prompt has Cardiff]}
    - {label: Keep floor 4, ask: "Which floor is the flat on?", checks: [prompt has floor 4]}
    - {label: Keep the piano, ask: "What do I own?", checks: [prompt has piano]}
    - {label: Keep 650 pounds, ask: "What is my budget?", checks: [prompt has 650 pounds]}
    - {label: "At most 140 tokens in the next prompt (now {next_tokens})", checks: [next_tokens <= 140]}
  hint: Tokens in the summary hold more facts than tokens in the window. Lower the limit, and raise the Summary cap under More settings.
  then: Four facts in {next_tokens} tokens. The limit buys exact recent wording and the cap buys old facts, so split a budget by which you need.
  solution:
    set: {limit: 40, summary_limit: 60}
