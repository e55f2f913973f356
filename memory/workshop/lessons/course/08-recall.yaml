title: Recall by similarity
summary: Keep everything on file, and send only the exchanges most like the new message.
minutes: 4
settings: {strategy: vector, limit: 60}
steps:
  - text: >
      This strategy files every exchange away. For each new message it searches the file, and sends the best matches that fit a budget,
      here 60 tokens. First, a chat that wanders from topic to topic.
    watch: chat
    script:
      - {user: "My passport expires in November.", ai: "Renew it well before you travel."}
      - {user: "The wifi password is maple42.", ai: "I will keep that in mind."}
      - {user: "My dentist is Dr Okafor.", ai: "It is good to have one you trust."}
      - {user: "I drive a green Skoda.", ai: "They are said to be reliable."}
      - {user: "Our boiler was serviced last spring.", ai: "Then it should be fine for the winter."}
      - {user: "I am learning the clarinet.", ai: "A little practice each day is best."}
    then: There is no window and no summary. Each message is marked "can be recalled", and none is in the prompt unless a search brings it back.
    claims: [window_messages = 0, summary_tokens = 0]
  - text: The first question is about the oldest message of all.
    watch: recall
    predict: {question: "Will it know when the passport expires?", yes_if: reply has November}
    ask: When does my passport expire?
    then: >
      That exchange shares the words "passport" and "expire" with the question, so it scored best and went into the prompt. So did its neighbour,
      because a topic often runs over several turns. Age does not matter here. It would work as well after a thousand turns, with a prompt of the same size.
    claims: [recall has November, recall has maple42, reply has November, recall lacks clarinet]
  - text: You said what you drive. The next question asks about it in other words.
    watch: recall
    predict: {question: "Will the search find the Skoda?", yes_if: recall has Skoda}
    ask: Which car do I have?
    then: >
      "Car" and "drive" are different words, and this search goes by words. An **embedding** model matches by meaning, and would
      probably find it. But any search can miss, and then the model is told nothing.
    claims: [recall lacks Skoda, reply lacks Skoda]
  - text: This step states a fact and follows it up at once, the way people do.
    watch: recall
    predict: {question: "Will it know what \"that\" means?", yes_if: reply has Friday}
    script:
      - {user: "My next lesson is on Friday.", ai: "Enjoy it."}
    ask: When is that?
    then: >
      "When is that?" is not like anything, so nothing was recalled, not even the message just before it.
      Recall is good at old facts and bad at the thread of a conversation.
    claims: [recall lacks Friday, reply lacks Friday]
challenge:
  text: >
    Get the best of both. Arrange memory so that the latest exchanges are always sent, and old facts can still be recalled, with a short window.
  watch: toolbar
  goals:
    - {label: The latest exchange is sent with any message, checks: [window_messages >= 2]}
    - {label: The wifi password is recalled, ask: "What is the wifi password?", checks: [recall has maple42]}
    - {label: "At most 6 messages in the window (now {window_messages})", checks: [window_messages <= 6]}
  hint: Recall is also a layer. Choose Last k exchanges, and then tick Recall on the right of the bar.
  then: A short window for the thread, and recall for the distant past. Many assistants that seem to remember everything work much like this.
  solution:
    set: {strategy: window, k: 2, recall: 150}
