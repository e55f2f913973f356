title: Full history, and what it costs
summary: Send everything every time. Nothing is lost, and the bill grows faster than the chat.
minutes: 4
settings: {strategy: buffer}
steps:
  - text: >
      The simplest memory sends the whole conversation on every turn. Here someone plans a quiz night.
      Each bar of the chart is one prompt.
    watch: chart
    script:
      - user: I'm running a quiz night at the Red Lion.
        ai: Good fun. Most quizzes have five or six rounds of ten questions, with a break in the middle.
      - user: We expect 14 teams.
        ai: Then let the teams mark each other's sheets, or you will spend the whole evening adding up.
      - user: Should there be a picture round?
        ai: Yes. Hand it out at the start, so that people who arrive early have something to do.
      - user: How hard should the questions be?
        ai: Aim for the average team to get about seven in ten. People enjoy knowing things.
    then: >
      Each bar is taller than the one before, though the messages are all short. The fourth prompt had {prompt_tokens} tokens,
      and most of them had been sent before. Four turns have used {total_tokens} tokens.
    claims: [turns = 4, prompt_tokens = full_prompt_tokens, before_next_tokens < 0.5 * prompt_tokens]
  - text: Four more turns of the same size will make the conversation twice as long.
    watch: chart
    predict: {question: "Will the total be more than double?", yes_if: total_tokens > 2 * before_total_tokens}
    script:
      - user: What if two teams finish level?
        ai: Ask a question whose answer is a number, such as the length of a river. The closer guess wins.
      - user: How do I stop people using phones?
        ai: Ask them kindly, keep the pace up, and make the prize too small to be worth cheating for.
      - user: The entry fee is 6 pounds a team.
        ai: That is low enough for anyone to join in. Collect it as you hand out the answer sheets.
      - user: The money goes to the Lifeboat Fund.
        ai: Say so at the start and again at the break, and put a jar for donations on the bar.
    then: >
      It went from {before_total_tokens} to {total_tokens}: about three times as much. Every turn pays again for all the turns before it,
      so the total is the area of this staircase. In a long chat, twice the turns cost nearly four times as much.
    claims: [total_tokens > 2.7 * before_total_tokens, total_tokens < 3.5 * before_total_tokens]
  - text: What do you get for that? The next question is about the very first message.
    watch: prompt
    predict: {question: "Will it still know where the quiz is?", yes_if: reply has Red Lion}
    ask: Where is the quiz night?
    then: >
      Full history never loses a word. But this short question took a prompt of {prompt_tokens} tokens, and one sentence of it mattered.
      Every model also has a largest prompt that it accepts, its **context window**, and this staircase climbs towards it.
    claims: [reply has Red Lion, prompt_tokens > 250]
challenge:
  text: >
    Suppose that only the recent talk about money matters now. The strategy changes to **Last k exchanges**, which sends just the newest few.
    Set *k* with the slider at the top until the window holds the fee and the charity, and nothing older.
  watch: toolbar
  set: {strategy: window, k: 9}
  goals:
    - {label: "Keep the fee, 6 pounds", checks: [window has 6 pounds, window has answer sheets]}
    - {label: Keep the Lifeboat Fund, checks: [window has Lifeboat Fund]}
    - {label: "Send nothing older than the fee (the next prompt has {next_tokens} tokens)", checks: [oldest has entry fee]}
  hint: Move one step at a time, and watch the first message in the Recent window panel. The panels and these goals follow as you go.
  then: You cut the prompt to {next_tokens} tokens by deciding what it could do without. Every other strategy is a rule for making that decision.
  solution:
    set: {k: 3}
