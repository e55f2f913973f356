title: Tokens, not turns
summary: Three exchanges can be tiny or huge. A token limit bounds what you really pay for.
minutes: 4
settings: {strategy: window, k: 3}
steps:
  - text: The window keeps the last 3 exchanges. Here come three short ones about a bicycle.
    watch: window
    script:
      - {user: "My bike has a flat tyre.", ai: "Front or back?"}
      - {user: "The back one. The tyre size is 700x32.", ai: "That is a common size."}
      - {user: "I have a pump and a patch kit.", ai: "Then you have all you need."}
    then: Three exchanges, {window_tokens} tokens. It would be easy to conclude that k = 3 means a small prompt.
    claims: [window_messages = 6, window_tokens < 80]
  - text: The next reply is a full set of instructions. The window will still hold exactly 3 exchanges.
    watch: window
    predict: {question: "Will the window more than double in tokens?", yes_if: window_tokens > 2 * before_window_tokens}
    script:
      - user: How do I mend it?
        ai: >
          Shift onto the smallest cog, open the brake and lift the wheel out. Let out any air that is left, lever one side of the tyre
          over the rim, and pull the tube free. Pump the tube up and listen for the hiss, or hold it under water and look for bubbles.
          Roughen the rubber around the hole, spread the glue thinly, wait until it feels dry, and press the patch on hard.
          Run your fingers around the inside of the tyre to find whatever caused the hole. Put the tube back with a little air in it,
          work the tyre on with your thumbs, check that nothing is pinched, and pump it up.
    then: >
      There are still {window_messages} messages in the window, but it went from {before_window_tokens} tokens to {window_tokens}. Models charge by the token and
      run out of room by the token, so a limit on exchanges promises nothing about either.
    claims: [window_messages = 6, window_tokens > 2 * before_window_tokens]
  - text: >
      A **Token window** counts what matters. It drops the oldest message until the rest fit its limit, which will be 100.
      That long reply is the newest message.
    watch: window
    predict: {question: "Will anything be left in the window?", yes_if: window_messages > 0}
    set: {strategy: token, limit: 100}
    then: >
      Nothing is. Messages leave oldest first and whole, and that reply is over the limit by itself, so it pushed out everything
      before it and then had to go too. The bound holds, at a price: set a limit well above your longest message.
    claims: [window_messages = 0]
  - text: This step raises the limit to 220, and adds two short exchanges.
    watch: window
    predict: {question: "Will the window hold more than 3 exchanges?", yes_if: window_messages > 6}
    set: {limit: 220}
    script:
      - {user: "Done. That was easy.", ai: "Well done."}
      - {user: "Thanks!", ai: "Any time."}
    then: >
      It holds {window_messages} messages in {window_tokens} tokens. A token window keeps many messages when they are short and few when they are long.
      Its size is what stays fixed. The limit covers the window alone; the instructions and your new message come on top.
    claims: [window_messages > 6, window_tokens <= 220]
challenge:
  text: The limit drops to 60. You are off to buy a spare tube, so find a limit that keeps the tyre size, with little to spare.
  watch: toolbar
  set: {strategy: token, limit: 60}
  goals:
    - {label: The strategy is Token window, checks: [strategy is token]}
    - {label: The window has the message with 700x32, checks: [window has The back one. The tyre size is 700x32]}
    - {label: It has dropped the first message, checks: [oldest lacks flat tyre]}
  hint: Raise the limit until the tyre size appears at the top of the Recent window panel, and no further. Arrow keys move the slider by one.
  then: It took {window_tokens} tokens to keep one short fact, because a window must keep everything said since. A summary does not have to.
  solution:
    set: {limit: 240}
