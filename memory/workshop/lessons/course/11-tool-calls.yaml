title: Tool calls and the bill
summary: Why an assistant with tools pays for its transcript many times over, and what clearing old results saves and loses.
minutes: 5
settings: {strategy: buffer}
steps:
  - text: >
      A repair shop's assistant has four **tools**. To use one, the model answers with a *call*. The application runs it, adds the
      *result* to the chat, and sends the model a new **request**. Here are six such turns under Full history.
    watch: chart
    predict:
      question: Will the tokens sent be more than five times those in the whole transcript?
      yes_if: input_tokens > 5 * transcript_tokens
    play: tools
    then: >
      The transcript has {transcript_tokens} tokens, and {input_tokens} were sent. The {turns} turns took {requests} requests, and each one
      carried everything before it, with {schema_tokens} tokens of *schemas* that describe the tools. The total above the chart adds
      what came back. Unfold the line above a reply to see its requests.
    claims: [requests > 2 * turns, input_tokens > 5 * transcript_tokens, schema_tokens > 0]
  - text: Nobody has mentioned the dishwasher's serial number. It is only in the very first result, the customer's record.
    watch: prompt
    predict: {question: "Will the model know it?", yes_if: reply has KX48213}
    ask: What is the serial number?
    then: >
      A result is memory like any other message, and it is paid for again with every request. This short question took a prompt of
      {prompt_tokens} tokens. Results are {result_tokens} of them, mostly lists of parts and slots that have done their job.
    claims: [prompt has KX48213, reply has KX48213, result_tokens > 0.5 * prompt_tokens]
  - text: >
      **Clearing** sends a short placeholder in the place of an old result. The calls and all that was said stay.
      This step plays the same turns again, and clears each result as soon as its turn is over.
    watch: chart
    predict: {question: "Will that cut the tokens sent to a quarter?", yes_if: input_tokens <= 0.25 * full_input_tokens}
    clear: true
    set: {strategy: buffer, clear: placeholder, clear_trigger: 0, clear_keep: 1, clear_by: turns, clear_over: 0}
    play: tools
    then: >
      It sent {input_tokens} tokens, where Full history sent {full_input_tokens}. That is a good saving, but there are still {requests} requests,
      and each still carries the schemas, the instructions and the talk. Clearing cannot touch those.
    claims: [input_tokens < 0.7 * full_input_tokens, input_tokens > 0.25 * full_input_tokens, cleared_results > 0]
  - text: The booking reference came in a result that is now cleared. The assistant also told it to the customer.
    watch: prompt
    predict: {question: "Will the model know the reference?", yes_if: reply has RV7731}
    ask: What is my booking reference?
    then: The result is gone, but the reply that repeated it is still there. What the assistant says aloud survives clearing.
    claims: [cleared_results > 0, reply has RV7731]
  - text: Now for the serial number again.
    watch: prompt
    predict: {question: "Will the model still know it?", yes_if: reply has KX48213}
    ask: What is the serial number?
    then: >
      The prompt shows `[removed]` where the customer's record was. Clearing goes by age, and cannot tell what will be needed.
      A real assistant could call the tool again, at the price of one more request. It might also guess.
    claims: [prompt lacks KX48213, reply lacks KX48213]
challenge:
  text: >
    Keep the serial number, and most of the saving too. The settings for clearing are in **More settings**, under Tool calls.
    The **Next** tab of the prompt shows what a change does.
  watch: toolbar
  clear: true
  set: {strategy: buffer, clear: placeholder, clear_trigger: 0, clear_keep: 1, clear_by: turns, clear_over: 0}
  play: tools
  goals:
    - {label: The customer's record is sent, ask: "What is the serial number?", checks: [prompt has KX48213, prompt has labour only]}
    - {label: Old results are cleared, ask: "What is the serial number?", checks: [cleared_results > 0]}
    - label: "The chat would cost at most 75% of Full history ({replay_tokens} of {full_tokens} tokens now)"
      checks: [replay_tokens <= 0.75 * full_tokens]
  hint: >
    Sparing more turns spares the newest, and the record is the oldest. But it is short, under 300 characters, and each list has over 600.
    Try "Only if longer than".
  then: >
    The long results made the bill, and a short one held the fact. That is luck as much as a rule, so track the facts that your own
    conversations need before you clear anything.
  solution:
    set: {clear_over: 400}
