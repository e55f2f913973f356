title: Does summarising pay?
summary: A summary makes prompts smaller, but writing it takes calls of its own. Count everything.
minutes: 5
settings: {strategy: summary-buffer, limit: 100, summary_limit: 60}
steps:
  - text: >
      Summaries are meant to save tokens. But each one is a call, which reads the old summary and the messages that are leaving, and writes
      a new one. The totals above the chart count those too. Here are five turns about a first vegetable plot.
    watch: chart
    predict: {question: "After five turns, is the total below full history's?", yes_if: total_tokens < full_tokens}
    script:
      - user: I have taken over plot 27 at the allotments.
        ai: Congratulations. Do not try to dig all of it at once. Clear a corner, cover the rest with cardboard so that the weeds weaken in the dark, and open up more ground as you find the time. Most people who give up do so because they started too big.
      - user: The soil is heavy clay.
        ai: Clay is hard work but very fertile. Stay off it while it is wet, or you will press the air out of it. Spread a thick layer of compost on top each year and let the worms pull it down, which does more good than digging ever will.
      - user: I can spend 120 pounds this year.
        ai: That is plenty if you buy your tools used. A fork, a spade, a hoe and a watering can will do nearly every job. Seed is cheap, and your neighbours will have more seedlings than they can plant, so be friendly and ask before you buy.
      - user: What is easy to grow?
        ai: Potatoes are the classic first crop, because they smother weeds and loosen the ground as you lift them. Beans, courgettes and chard are generous too. Leave cauliflowers and celery for later, as they sulk whenever anything is not quite to their liking.
      - user: How often should I water?
        ai: Less often than you think, but deeply. A daily sprinkle keeps the roots near the surface, where they dry out. Push a finger into the soil, and water only if it is dry at the tip. Seedlings and anything in a pot are the exceptions.
    then: >
      The last prompt was smaller: {prompt_tokens} tokens against {full_prompt_tokens}. The whole bill is larger.
      With summaries it is {input_tokens} tokens in and {output_tokens} out. Full history would be {full_input_tokens} in and {full_output_tokens} out.
    claims: [prompt_tokens < full_prompt_tokens, input_tokens > full_input_tokens, output_tokens > full_output_tokens]
  - text: >
      With summaries, every turn from here on costs about the same. With full history, the dashed line, every turn costs more than the last.
      This step plays eleven more, and that line will climb out of the chart.
    watch: chart
    predict: {question: "After sixteen turns, is the total below full history's?", yes_if: total_tokens < full_tokens}
    script:
      - user: What can I do about slugs?
        ai: Go out with a torch after rain and pick them off. Keep the grass around the beds short so that they have nowhere to hide, and raise tender plants in pots until they are big enough to lose a leaf. A small pond brings frogs, which help.
      - user: Should I build raised beds?
        ai: They drain well and look tidy, but the timber and the soil to fill them would swallow your money. Mounds with paths between them give most of the benefit for nothing. Make them narrow enough that you can reach the middle without stepping on them.
      - user: How do I make compost?
        ai: Mix soft green waste with about as much dry brown stuff, such as torn cardboard and dead leaves. Keep the heap as damp as a wrung-out cloth and turn it when you feel like it. Leave out cooked food, which brings rats, and the roots of stubborn weeds.
      - user: Do I need to rotate crops?
        ai: It helps, though a small plot need not be strict about it. Just avoid growing the same family in the same place as you did before, above all potatoes, onions and cabbages. A rough sketch in a notebook is all the planning that it takes.
      - user: Pigeons are eating the cabbages next door.
        ai: They will eat yours too, unless you net them. Hold the net well clear of the leaves with canes or hoops, or the birds will simply sit on it and peck through. Peg the edges down tightly so that nothing can get in and be trapped.
      - user: Is fruit worth the space?
        ai: Soft fruit is the best value on any plot, since it is dear in the shops and needs little care. Raspberries and currants grow from cuttings that people will gladly give you. Put them along an edge, where they will not shade the vegetables.
      - user: What about weeds?
        ai: Hoe little and often, on dry days, while they are still too small to see properly. Deep-rooted ones have to be forked out whole, because each piece that you leave becomes a new plant. Bare soil always grows something, so keep it covered.
      - user: Can I sow straight into the ground?
        ai: Yes for roots, which hate being moved, and for peas and beans. Wait until the weeds begin to sprout, as that shows the soil is warm enough. Sow a short row at a time, or everything will be ready at once and then there will be nothing.
      - user: Do I need a shed?
        ai: It is pleasant but not necessary. A locked box will keep your tools dry, and is less tempting to thieves. If you do put one up, give it a gutter and a barrel, because rainwater close at hand saves a great deal of walking.
      - user: Should I feed the plants?
        ai: With good compost, most will need nothing more. Hungry crops such as tomatoes and squash are glad of a liquid feed once they flower. You can make it by steeping nettles in a bucket, though you will want to keep that bucket far from where you sit.
      - user: How much time will all this take?
        ai: A short visit on most days does more than a long one now and then, because you notice trouble while it is small. Expect to be busiest while you are sowing and planting out. Remember to sit down sometimes and just look at it.
    then: >
      Now it pays: {total_tokens} tokens against {full_tokens}. But look at the two sides. Input fell from {full_input_tokens} to {input_tokens}, while
      output rose from {full_output_tokens} to {output_tokens}, because the summary is written out again on every turn. Output usually costs
      several times as much as input, so in money the break-even comes later.
    claims: [total_tokens < full_tokens, input_tokens < full_input_tokens, output_tokens > full_output_tokens]
challenge:
  text: >
    Make it pay better. The window overflows on every turn, so every turn makes a summary call. Find settings under which
    this whole conversation would have cost less, and that still keep the facts.
  watch: toolbar
  goals:
    - {label: The strategy is Summary + recent window, checks: [strategy is summary-buffer]}
    - {label: Keep plot 27, ask: "Which plot is mine?", checks: [prompt has plot 27]}
    - {label: Keep 120 pounds, ask: "How much can I spend?", checks: [prompt has 120 pounds]}
    - {label: "The whole chat costs at most 60% of full history (now {replay_tokens} tokens, against {full_tokens})", checks: [replay_tokens <= 0.6 * full_tokens]}
  hint: Set the limit near 200, and Prune to, under More settings, near 20%. A full window then shrinks a long way, and several turns pass before the next call.
  then: That comes to {replay_tokens} tokens, against {full_tokens} for full history. Each summary call has a fixed cost, so the largest saving is to make fewer. The Tune page searches like this for you.
  solution:
    set: {limit: 200, prune_to: 20}
