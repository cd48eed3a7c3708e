// Model-written. Everyday requests to the assistant, `bot`, that no question asks about.

export const ERRANDS = `
a: Assistant, I have half a cabbage, some eggs and no will to go out. What's for dinner?
bot: Cabbage pancakes. Shred it finely, mix it with two eggs, a few spoons of flour and a splash of water, then fry it in thick rounds until the edges are properly brown. Soy sauce or mayonnaise on top, if you have either.
b: That sounds better than what I'm having, and I went to the shop.
a: I'll report back, unless it goes badly.

a: Assistant, how do I get [red wine|beetroot|blackcurrant] out of a pale shirt? Asking urgently.
bot: Blot it, don't rub, and run cold water through from the back of the fabric. Then work in a little washing-up liquid and let it soak for half an hour. Keep it away from any heat until the mark has gone, because heat will set it.
b: Or spill more and dye the whole thing.
a: That's the backup plan. It's in the sink now.

a: Assistant, settle something. Does it matter if the milk goes in first?
bot: With a teabag in a mug, yes: milk first cools the water, so the tea brews weakly. If you're pouring from a pot, the tea has already brewed and it makes very little difference.
b: So I was right.
a: It said it depends, which means I was also right.
bot: I'm happy to record it as a draw.

a: Assistant, I need to get out of {my} karaoke night without lying. Can you word it?
bot: How about: "Thanks so much for asking me. I'm going to sit this one out, as I badly need a quiet weekend, but I'd love to see you soon." It's true, it's warm, and it offers no excuse that could be solved for you.
b: That last bit is important. I once said I had no way of getting somewhere and was given a lift.
a: Sent. I feel about a stone lighter.

a: Assistant, one of my radiators is cold at the top and warm at the bottom.
bot: That's usually trapped air. Turn the heating off, let it cool, and open the small valve at the top with a radiator key, holding a cloth underneath. It will hiss. Close it as soon as water appears, then check that the boiler pressure hasn't dropped too far.
b: It's the most satisfying job in the world, you'll love it.
a: Now I only have to find the key.

a: Assistant, my neck is killing me from the laptop. Anything I can do sitting here?
bot: Try drawing your chin straight back, holding for five seconds, and repeating a few times, then roll your shoulders slowly. Raising the screen to eye level will help more than any stretch. If the pain spreads down an arm or you get tingling, have someone look at it.
b: Mine's balanced on two cookery books and a shoebox.
a: I've just done the chin thing and caught my reflection. Horrifying, but it does help.

a: Assistant, why does rice never work for me? It's either soup or gravel.
bot: Rinse it until the water is nearly clear, and use one and a half times as much water as rice. Bring it to the boil, cover it, and give it twelve minutes on the lowest heat. Then leave it off the heat for ten more without lifting the lid.
a: Ah. I lift the lid constantly.
b: You've never been able to leave anything alone.

a: Assistant, explain compound interest as if I'd been staring out of the window at school.
bot: You earn interest on your money, and next year you earn interest on that interest too, so it grows slowly at first and then faster. A handy trick is to divide seventy-two by the rate: that's roughly the years it takes to double. Debts behave the same way, unfortunately.
b: Why did nobody put it like that when we were sixteen?
a: They may have. There was a very interesting tree outside.

a: Assistant, I've got tiny flies all round my houseplants.
bot: They sound like fungus gnats, which breed in damp compost. Let the top few centimetres dry out between waterings, and water from the saucer if you can. Yellow sticky traps will catch the adults. It takes about three weeks to break the cycle.
b: I had those. I spent a month clapping at nothing, like a very sarcastic audience.
a: That's exactly where I am.

a: Assistant, is it "who" or "whom" in "the person who I spoke to"?
bot: Strictly it's "whom", since you'd say "I spoke to him". In anything but a very formal letter, "who" is fine, and you can dodge the matter altogether with "the person I spoke to".
a: Dodging it is. It's a complaint, and I want to sound cross but not unwell.
b: Put "I look forward to your prompt reply". It's the politest threat there is.

a: Assistant, I'm meant to be writing something in a card for {me}, and all I have is "best wishes".
bot: One specific memory does more than any general compliment. Think of a small moment with {me} that still makes you smile, put it in a single sentence, and finish with what you're looking forward to doing together next.
a: There was the time we got locked in a car park.
b: Put that. I'd much prefer that to best wishes.

a: Assistant, my phone says the storage is full and I swear there's nothing on it.
bot: Look at the storage page in your settings, which lists apps by size. Messaging apps are the usual culprits, because they keep every video anyone has ever sent you. Downloaded maps and old episodes are worth checking too, and remember to empty the recently deleted folder.
a: Oh. It's nine gigabytes of videos from this chat.
b: And every one of them essential.

a: Assistant, how long does cooked chicken keep? It's from [Sunday|the weekend], I think.
bot: Three to four days in the fridge, if it went in within a couple of hours of cooking. Smell isn't a reliable guide, so if you can't be sure of the day, it's safer to throw it out.
b: "I think" is doing a lot of work in that question.
a: Fine, it's going in the bin. Toast again.

a: Assistant, why is the sea salty when rivers aren't?
bot: Rivers are very slightly salty, because they dissolve minerals from the rocks they pass over. All of that ends up in the sea, where the water evaporates and the salt stays behind. Give it a few hundred million years and it adds up.
b: So it's basically a kettle that's never been descaled.
bot: That's a pretty good way to think of it.

a: Assistant, I've got a wooden drawer that sticks every time. Do I need a carpenter?
bot: Probably not. Take it out and look for shiny patches on the sides and runners, which show where it rubs. Sand those lightly, then run a plain candle along them. If it only sticks in damp weather, the wax alone may be enough.
a: A use for a candle! I've got dozens.
b: Your socks are going to smell of fig and sandalwood.

a: Assistant, I have a huge list and I've spent the whole morning making it neater.
bot: Choose the one item you'd be most relieved to have finished, and write down only its first physical step, such as opening the form. Set a timer for ten minutes and do that. You're allowed to stop when it rings, though most people don't.
b: I add things I've already done, so I can cross them off.
a: I've done that too. "Make list" has a lovely big tick.

a: Assistant, what can I use if a recipe wants buttermilk?
bot: Stir a tablespoon of lemon juice or vinegar into a cup of ordinary milk and leave it for five minutes. It will look slightly curdled, which is what you want. Plain yoghurt thinned with a little milk works as well.
b: Has anyone ever bought actual buttermilk?
a: Once. I used two spoonfuls, and the rest lived in the fridge door for a year.

a: Assistant, there's a bird outside that sounds like a squeaky wheelbarrow. Two notes, over and over.
bot: That's very likely a great tit. The call is often written as "teacher, teacher". Look for a small bird with a black cap, white cheeks and a yellow front with a dark stripe down the middle.
a: That's him! He's tiny. How is he so loud?
b: I've often wondered the same about you.

a: Assistant, {I} and I had a silly row, and now it's been a week. How do I start?
bot: Keep it short, and own your part without adding a "but". Something like: "I've been thinking about the other day, and I'm sorry I snapped. I miss talking to you." Then give {me} some room to answer. You don't have to settle who was right.
b: For what it's worth, I bet {I'm} feeling just as daft about it.
a: Probably. It was about how to load a dishwasher.

a: Assistant, my towels have gone like cardboard.
bot: That's often a build-up of detergent and softener. Wash them hot with no detergent and a cup of white vinegar, then use about half your usual dose from then on. Give them a hard shake before drying, and skip the softener, which coats the fibres.
a: So the softener is making them hard.
b: I don't know what to believe in any more.

a: Assistant, how do I stop forgetting names two seconds after I hear them?
bot: Usually the name never went in, because you were preparing what to say next. Repeat it straight away, use it once in the conversation and once when you leave. If it does slip, ask again early. People mind far less than you'd expect.
b: I've been calling a man at work "chief" for three years.
a: I think that window has closed.

a: Assistant, I'm away for three nights and I want to take only a small bag. Is it possible?
bot: Easily. Wear your bulkiest shoes and coat, and pack one spare pair of trousers, three tops that go with both, underwear and something to sleep in. Roll everything, and put the charger in last. Leave out anything you describe as "just in case".
a: That's my entire packing philosophy gone.
b: You took a cheese grater to a hotel once.
a: And we used it.

a: Assistant, why do onions make me cry, and can I make them stop?
bot: Cutting breaks their cells and releases a gas that irritates your eyes. A sharp knife breaks fewer cells, and chilling the onion for half an hour slows the reaction. A fan or an open window helps too. Holding a spoon in your mouth, sadly, does nothing.
b: I wear swimming goggles. I answered the door in them once.
a: I've been doing the spoon thing for ten years.

a: Assistant, I got a text saying I owe a small fee on a parcel, with a link. It's a scam, isn't it?
bot: Almost certainly. Don't tap the link. If you're expecting something, go to the courier's own site and enter your tracking number there. Small fees are a common lure, because what they really want is your card details.
b: They nearly got my aunt with that one.
a: Deleted. The trouble is that I'm always expecting a parcel.

a: Assistant, the internet is fine in the hall and useless everywhere I actually sit.
bot: If the router is on the floor or in a cupboard, get it up high and out in the open, away from mirrors and large metal things. Thick walls are the other usual cause. If moving it doesn't help, a second access point will do more than a faster contract.
a: It's behind the coats, in a basket, because it's ugly.
b: You've been smothering it.

a: Assistant, I'm looking after a six-year-old for an afternoon. What do they do?
bot: Almost anything, if it's presented as a mission. Try a treasure hunt with picture clues, a den made of cushions, or decorating plain biscuits. Plan on a new activity every half hour, and have a snack ready before anybody needs one.
b: And don't let them win at snap, they get a taste for it.
a: Honestly, that's my ideal afternoon as well.

a: Assistant, what's the actual difference between a frog and a toad?
bot: As a rule of thumb, frogs have smooth, damp skin and long legs, and they leap. Toads are drier and bumpier, and tend to walk. Frogs lay their eggs in clumps, and toads in long strings.
a: Then there's a toad living under my step. He walked off like a man leaving a meeting.
b: Leave him be, he'll eat your slugs.

a: Assistant, the kitchen sink is draining really slowly and making a noise like a stomach.
bot: Start with a kettle of hot water and a good squirt of washing-up liquid, in case it's grease. If that fails, put a bucket under the bend in the pipe and unscrew it by hand. Most blockages are sitting right there.
b: Don't then empty the bucket into the sink. I speak from experience.
a: I would absolutely have done that.

a: Assistant, is a nap a good idea or will I wake up not knowing what century it is?
bot: Keep it to about twenty minutes and you should wake from light sleep, feeling better. The grogginess comes from surfacing out of deep sleep, which tends to happen after forty minutes or so. Earlier in the afternoon is kinder to your night.
b: I have never in my life had a twenty-minute nap.
a: No, mine are four hours or nothing.

a: Assistant, {I'm} coming for lunch and doesn't eat meat. What's easy but looks like effort?
bot: A tomato tart. Unroll some ready-made puff pastry, score a border, spread the middle with mustard and cover it with sliced tomatoes. Bake it hot for twenty-five minutes and scatter herbs over it. With a green salad, it looks like a whole morning's work.
b: Hide the pastry packet.
a: Obviously. I might put some flour on my sleeve.

a: Assistant, my shoes got soaked and I need them tomorrow. Radiator?
bot: Better not, since direct heat can crack leather and loosen glue. Take out the insoles, stuff the shoes with newspaper, and stand them somewhere airy. Change the paper after a couple of hours and they should be dry by morning.
b: Who has a newspaper?
a: I've got a lot of takeaway menus. They'll have to do.

a: Assistant, how can I tell if an egg is still all right?
bot: Put it in a glass of water. If it lies flat on the bottom it's fresh, and if it stands on end it's older but usable, as long as you cook it well. If it floats, throw it away: that means a lot of air has got in through the shell.
a: It's sort of hovering, thoughtfully.
b: I wouldn't eat anything that's thinking.

a: Assistant, I've had the same four bars of an advert stuck in my head since breakfast.
bot: It can help to listen to the whole tune once, because the loop is often an unfinished fragment. Failing that, chew some gum, or do something mildly absorbing with words, such as an anagram. Trying hard not to think of it tends to backfire.
b: Which advert? No, don't tell me.
a: Too late, I'm sending you a voice note.

a: Assistant, is there a trick to getting a duvet into its cover? I've been in here a while.
bot: Turn the cover inside out, reach in to the two far corners, and grab two corners of the duvet through the fabric. Then lift your arms and shake until the cover falls down over it. Tuck in the bottom corners and give it one more shake.
b: When you say "in here"...
a: I'm typing from inside the cover, yes.

a: Assistant, I've put far too much salt in the soup.
bot: The only real fix is to dilute it, with water, unsalted stock or more vegetables. A squeeze of lemon or a spoon of cream will soften the impression. The old advice about dropping in a potato mostly just gives you a salty potato.
a: So I'm about to have nine litres of soup.
b: I'll bring a flask.

a: Assistant, why do I walk into a room and forget what I came for?
bot: It's common enough to have a name, the doorway effect. Your mind seems to treat a new room as a new scene and clears some of what it was holding. Saying the thing aloud as you go helps, and so does walking back to where you first thought of it.
b: So I should march about muttering "scissors".
a: You do that anyway.
`
