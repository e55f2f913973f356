title: Fewer tokens, higher bill
summary: Why a policy that halves the tokens can cost more, and what saves money instead.
minutes: 5
settings: {strategy: buffer}
steps:
  - text: >
      A provider remembers the prompts that it has just seen. If a new prompt starts in the same way, that part is **read from its cache**
      for about a tenth of the price. Here are six turns of a repair shop's assistant, under Full history.
    watch: prompt
    predict: {question: "Will most of what it sends be read from the cache?", yes_if: cached_percent > 50}
    play: tools
    then: >
      Full history only ever adds to its prompt, so {cached_percent}% of the {input_tokens} tokens that it sends are read from the cache. The green bar
      above the prompt shows that for one request. At listed prices, 100,000 such chats would cost an estimated ${replay_cost}.
    claims: [cached_percent > 50]
  - text: This step plays the same turns again, and **clears** each tool's result as soon as its turn is over. That halves the tokens.
    watch: prompt
    predict: {question: "Will the bill go down?", yes_if: replay_cost < full_cost}
    clear: true
    set: {strategy: buffer, results: as-is, result_cap: 0, clear: placeholder, clear_keep: 1, clear_by: turns}
    play: tools
    then: >
      Its prompts had {input_tokens} tokens in place of {full_input_tokens}, and the bill rose from ${full_cost} to ${replay_cost}.
      Each clearing changes the prompt near its start, and these prompts are now mostly under the smallest size that the provider caches.
      So {cached_percent}% is read from the cache, and the rest is paid for in full.
    claims: [input_tokens < 0.6 * full_input_tokens, replay_cost > full_cost, cached_percent < 20]
  - text: >
      There is another way to send less: shorten each result **before it is first sent**, and never touch it again.
      This step clears nothing, and writes each list in a result as a table, which names its columns once.
    watch: prompt
    predict: {question: "It sends more tokens than clearing did. Will it be cheaper than Full history?", yes_if: replay_cost < full_cost}
    clear: true
    set: {strategy: buffer, clear: "off", results: table}
    play: tools
    then: >
      The bill is ${replay_cost}, against ${full_cost}. Each prompt still starts with the one before, so {cached_percent}% is read from the cache.
      Press **See the original** on a result in the prompt: every value is still there.
    claims: [replay_cost < full_cost, cached_percent > 50, prompt has KX48213]
challenge:
  text: >
    Clearing is on again. Get under the bill of Full history without tables, and keep the customer's record.
    The settings are in **More settings**, under Tool calls.
  watch: toolbar
  clear: true
  set: {strategy: buffer, results: as-is, result_cap: 0, clear: placeholder, clear_keep: 1, clear_by: turns}
  play: tools
  goals:
    - label: "It costs less than Full history (${replay_cost} against ${full_cost} now)"
      checks: [replay_cost < full_cost]
    - {label: It uses no tables, checks: [results is as-is]}
    - {label: The customer's record is sent, ask: "What is the serial number?", checks: [prompt has KX48213]}
  hint: Turn clearing off, and try "Cap results at" with about 200 tokens. A cap also acts before a result is first sent.
  then: >
    A cap keeps the start of the prompt the same, so the cache still serves it. Unlike a table it does lose text,
    so let Tune check what your own conversations need.
  solution:
    set: {clear: "off", result_cap: 200}
