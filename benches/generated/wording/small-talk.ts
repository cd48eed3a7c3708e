// Model-written. Talk between the two speakers, `a` and `b`, that no question asks about.
// `{I}` and its like stand for one of their friends.

export const SMALL_TALK = `
a: I tried making [sourdough|focaccia|bagels] again.
b: And?
a: You could have built a wall with the result. I followed every step, I even did the thing with the tray of water.
b: Was the yeast alive?
a: It was alive when I bought it, which was admittedly some time ago.
b: I think we've found the culprit. Turn it into croutons and tell people that was the idea.

a: I bumped into {me} in the supermarket, and we did that thing where you say goodbye and then meet again in every aisle.
b: Oh no. How many times?
a: Four. By the freezers we were just nodding.
b: I once abandoned a full basket to get out of that.
a: I did consider living behind the cereal until closing.

a: My upstairs neighbour has taken up the [trumpet|clarinet|trombone].
b: Any good?
a: He knows the first five notes of something. I've never found out what, because he always goes back to the start.
b: You could put a note through the door.
a: The awful thing is I'm rooting for him now. Last night he got to a sixth and I nearly clapped.

a: I've been sleeping so badly. I drop off fine and then at three I'm wide awake, going over something I said in school.
b: Is your phone by the bed?
a: I don't see how that's relevant.
b: Put it in the kitchen for a week. I did, and I was furious at how well it worked.
a: Fine. But if I oversleep I'm giving your name as the reason.

a: I cleared out the drawer. You know, the drawer.
b: Brave. What was in it?
a: [Eleven|Fourteen|Nine] cables, a key to nothing, some foreign coins and a birthday candle shaped like a four.
b: And what did you throw away?
a: The candle. Then I felt bad and got it out of the bin.
b: So you've aired the drawer.

a: {I} sent me a voice note that's [nine|eleven|thirteen] minutes long.
b: That's not a message, that's a radio play.
a: There's a bit in the middle where {I} just order{s} a sandwich.
b: Was there a question anywhere in it?
a: Right at the end, and it was "how are you".
b: Reply with a thumbs up. I dare you.

a: My dad has discovered emojis.
b: Oh, lovely. Is he using them correctly?
a: He told me the boiler man had been and added a ghost and a flamenco dancer.
b: Mine signs every text with his full name, in case I wonder who it's from.
a: We'll be exactly the same, you know, with whatever comes next.
b: I'm already like that with the self-checkout.

a: I've started a jigsaw, a thousand pieces, and about seven hundred of them are sky.
b: Why do you do this to yourself?
a: It looked peaceful on the box. It's taken over the table, so I've been eating standing up.
b: Sort the sky by shape, not colour. My gran used to lay them out on baking trays.
a: That's either genius or the first sign of something.

a: A parcel of mine has been "out for delivery" since [Monday|last week].
b: Maybe it's seeing a bit of the world.
a: They sent a photo of where they left it. It's a picture of a hedge. I don't have a hedge.
b: Did you try the chat thing on their site?
a: It asked if I was satisfied before I'd typed anything.
b: Somebody with a hedge is enjoying your [lampshade|socks|printer ink].

a: We came second to last in the pub quiz.
b: That's progress, isn't it?
a: The team below us left at half time. {I} {was} so sure about the longest river that we all caved, and of course it was wrong.
b: Confidence is a terrible thing in a quiz.
a: We did win a bag of crisps for best team name, so I'm calling it a mixed night.

a: Do you ever reread an email after you've sent it, as if you were the other person?
b: Every time. I like to see how charming I was.
a: I signed one off "lots of love" to the council once, and I have never recovered.
b: I told a client I'd attached something three times running and attached nothing.
a: There ought to be a ten-minute cooling-off period on all of it.

a: I went swimming for the first time in years.
b: How was it?
a: I chose the medium lane, out of pride, and got lapped by a woman of about eighty who didn't get her hair wet.
b: They're the fastest ones. They've been going every morning since before we were born.
a: She told me I had a lot of enthusiasm. I've been thinking about it all day.

a: The fern is dying again.
b: Too much water or too little?
a: The internet says the symptoms are identical, which seems like a design flaw.
b: Try it in the bathroom. They like the steam, and it might enjoy the change of scene.
a: It's had three rooms already. It has seen more of this place than most of my guests.

a: I had the strangest dream. {I} {was} running a ferry and wouldn't let me on without a lemon.
b: Did you have a lemon?
a: I had a lime. There was a whole tribunal about it.
b: I only ever dream that I'm late for an exam.
a: Still? Do you pass?
b: I never find the room.

a: I finally painted the hall.
b: Which of the nineteen whites did you go for?
a: The one called something like "quiet oyster". It looks exactly like what was there before.
b: But you know, and that's what counts.
a: I know because it's in my hair, on the cuffs of my good shirt, and somehow inside the fridge.

a: I've been trying to learn some [Portuguese|Italian|Swedish] on that app.
b: Say something, then.
a: I can tell you that the turtle is not my lawyer.
b: Useful if it ever comes up.
a: I can't order a meal or ask for the toilet, but I've got a streak of [forty|sixty|ninety] days, and I'm too frightened to stop.

a: My niece asked me why the sky doesn't fall down.
b: What did you say?
a: I started on air pressure, got lost, and said it's very light. She looked so disappointed in me.
b: They can smell it when you're bluffing.
a: She said "it's okay if you don't know" and patted my arm. She's five.

a: I built the flat-pack [shelves|desk|chest of drawers] at last.
b: Any bits left over?
a: Three screws and a wooden thing like a tiny cork.
b: Those are spares. Probably. Does it wobble?
a: Only if you touch it or walk past.
b: Push it against a wall and never speak of it again.

a: {I've} still got my big saucepan, you know. It's been months.
b: Just ask for it back.
a: I can't, it's gone on too long. And I was served soup out of it last time I went round.
b: Was the soup nice?
a: It was excellent, that's the worst part. It has a better life there.
b: Then let it go, and borrow something of similar value.

a: I gave blood this week.
b: Good for you. Did you faint?
a: No, but I stretched out the biscuit stage for as long as was decent. They had the orange ones.
b: I keep meaning to sign up, and then I think about the needle.
a: You don't have to look. I read a poster about hand washing about thirty times and it was over.

a: The washing machine has started walking.
b: Walking where?
a: Towards the door, on the spin cycle. It gets a little further each time.
b: The feet screw up and down, you know. One of them is probably shorter than the rest.
a: That's a much duller explanation than the one I had, which is that it's had enough.

a: I went to a museum on my own at the weekend, and I think it's the only way to do it.
b: No waiting for someone to finish reading the little cards.
a: Exactly. I skipped a whole civilisation and spent forty minutes with some spoons.
b: Were they good spoons?
a: One had been mended, hundreds of years ago. Somebody liked it enough to mend it. I got quite emotional.

a: Someone brought a cake into the office and left it by the printer with no note.
b: So nobody touched it.
a: For five hours. Then one person took a sliver and it was gone in ten minutes.
b: And the last piece?
a: Halved, and halved again. There's a crumb there now that nobody will be seen to finish.

a: I had a go at cutting down on sugar.
b: Past tense, I notice.
a: I lasted until [Wednesday|the second afternoon], when I found myself eating cooking chocolate in front of the open cupboard.
b: That hardly counts, it's an ingredient.
a: Thank you. This is why I come to you and not to a professional.

a: I tried to teach {me} to play chess and I've created a monster.
b: Already beating you?
a: Three times in a row. {I} keep{s} calling the knight "the pony" while taking all my pieces with it.
b: That's psychological warfare.
a: I've started doing puzzles in secret. I'm not proud of it.

a: There's a fox that comes and sits on the shed roof every evening.
b: Oh, I'd love that.
a: I did, until it took one of my gardening gloves. Now it brings the glove with it.
b: That's a threat.
a: It looks me right in the eye. I've still got the other one, and I think it knows.

a: I've got to give a talk at work, and I feel sick about it.
b: How long for?
a: Ten minutes. I've made [thirty|forty] slides.
b: Cut it to six, and say the first sentence out loud until it's boring. After the first sentence you'll be fine, you always are.
a: You say that, but you weren't there for the laser pointer incident.

a: I found my old diary from when I was fourteen.
b: Please read some out.
a: "Nobody understands me. Had fish fingers." That's an entire entry.
b: It's got everything. Despair, dinner.
a: There's also a ranked list of my friends, updated weekly, with arrows.
b: I'm so glad I didn't know you yet.

a: The bus driver waited for me today. Saw me running and actually waited.
b: And then you had to sit there trying to breathe quietly.
a: For six stops! I thought I was going to pass out from pretending to be fine.
b: It does restore your faith, though.
a: It did. I said thank you so warmly when I got off that he looked worried.

a: I've been putting off one phone call for three weeks, and I just did it.
b: How long did it take?
a: Ninety seconds. The woman was lovely.
b: And have you learned anything from this?
a: Nothing whatsoever. There's another one I'm planning to dread until the end of the month.

a: {I} and I got caught in that downpour and had to shelter in a carpet shop.
b: Did you have to pretend to want a carpet?
a: For twenty-five minutes. We invented a whole landing. {I} got really into it and asked about underlay.
b: Tell me you didn't leave a number.
a: They're ringing on Thursday with a quote.

a: I'm knitting a scarf. It was going to be a jumper, but I've been realistic.
b: How's it looking?
a: It gets wider as it goes. I seem to be gaining stitches from somewhere.
b: Keep going and it's a shawl.
a: It's oddly calming, though. It's the only hour of the day when I'm not holding my phone.

a: I had to reset a password today, and it told me the new one couldn't be the same as the old one.
b: The one it had just said was wrong.
a: That one. Then it wanted me to pick out all the traffic lights, and I failed.
b: Does the pole count? I never know if the pole counts.
a: Nobody knows. I'm starting to think I might be a robot after all.

a: I went to a car boot sale just to look, and I now own a brass heron.
b: How big?
a: Bigger than it seemed outdoors.
b: Where's it going to go?
a: It's in the bath for the moment. I screamed when I went to brush my teeth.
b: I give it a week before it has a hat.

a: I made that curry you told me about.
b: Oh good! Did you toast the spices first?
a: I did, and I used two chillies as you said, but I think mine were a different sort. I could hear colours.
b: The little ones are the dangerous ones. Stir some yoghurt into what's left.
a: There's none left. I wept throughout, but I finished it.

a: Do you think it's too late for me to get good at something? Properly good, I mean.
b: Where's this come from?
a: I watched a man restore a violin for an hour and felt I'd wasted my life.
b: He probably watches videos of people with evenings off. Pick something, be bad at it for a couple of years, see what happens.
a: That's annoyingly wise.

a: We had a power cut last night, the whole street.
b: How long for?
a: About two hours. I lit every candle I've ever been given, so the place smelled like a fight in a bakery.
b: I secretly love a power cut.
a: Me too. People came out and talked on their doorsteps. Then the lights came on and we all scuttled back in.

a: {I've} added me to another group chat.
b: What's this one for?
a: It's to organise a picnic. There are [two hundred|ninety] messages and no date.
b: Mute it and turn up with hummus when somebody tells you to.
a: There's now a smaller group to discuss the main group, and I'm in that as well.

a: I got a puncture on the way home and fixed it myself, at the side of the road.
b: Look at you!
a: It took fifty minutes, and three separate men stopped to tell me how they would do it.
b: Did any of them help?
a: One held the pump, in a supervisory way. I've still got oil on my ear.

a: I've been watching that programme where people buy ruins and run out of money.
b: And someone's always pregnant by the second visit.
a: And the windows are late. I sit there with my toast going "well, they should have had a contingency".
b: You, who once paid a fine on a fine.
a: It's different when it's other people.

a: I had my eyes tested, and I panicked at the "better with one or two" part.
b: They're always the same!
a: I'm sure they are. I said two a few times so as not to seem negative.
b: So now you'll have glasses made for a more agreeable person.
a: They're ready next week. If I walk into things, you'll know why.

a: My mum rang to tell me that someone I've never heard of has had a hip done.
b: "You do know her, she had the spaniel."
a: Word for word. It took forty minutes, and then just as she was hanging up she mentioned the kitchen had flooded.
b: They always bury the headline.
a: She's fine. She said she didn't want to make a fuss.

a: I tried meditating this morning.
b: And did you find peace?
a: I found that the fridge makes a noise I'd never noticed, and now I can't stop hearing it.
b: That's awareness. It's working.
a: The man said to let my thoughts drift by like clouds, and I spent the rest of it wondering what he has for breakfast.

a: I helped {me} carry a sofa up three floors.
b: Are you still speaking?
a: Only just. It got wedged on the second landing, and we had to eat lunch on either side of it.
b: How did you get it free?
a: A neighbour came out, looked at it for two seconds and unscrewed the feet.
b: Oh, that hurts.

a: I've joined the library again. Did you know it's all just free?
b: That is the general idea, yes.
a: But you can order things from other branches, and they send you a message when they arrive. I feel like minor royalty.
b: How many have you taken out?
a: Nine. I've opened none of them, but they look wonderful on the table.

a: I waved back at someone today who was waving at the person behind me.
b: Did you turn it into a stretch?
a: I turned it into hailing a taxi, and one stopped.
b: No.
a: I went about four hundred yards. It seemed the simplest way out.

a: I went to look at the stars at the weekend, out where it's properly dark.
b: See anything?
a: So many that I couldn't find the only constellation I know. And a satellite, which I made a wish on by mistake.
b: I think that just goes to a phone company.
a: It was lovely, though. I felt tiny in a restful sort of way.

a: There's a spider in the kitchen the size of a coaster, and it's standing between me and the fridge.
b: Glass and a postcard.
a: I'm not going near it. I've shut the door and it can have the room.
b: Your food's in there.
a: I've made my peace with that. There's half a packet of mints in my coat.

a: {I} told me the same story twice in one evening, and I laughed in the same places.
b: That's friendship.
a: The fish was bigger the second time.
b: I've heard that one too. When I got it there was no fish at all, it was about a parking space.
a: I can't wait to see where it goes next.

a: I've been sorting out the photos on my phone. There are [eleven|fourteen] thousand.
b: Of what?
a: Mostly the same sunset, the meter, and screenshots of recipes I will never cook.
b: I've got about two hundred of the inside of my pocket.
a: I deleted six and then got stuck looking at that weekend we all went camping. We look about twelve.

a: I ordered one banana in the online shop. I thought I was ordering one bunch.
b: Did it come in its own bag?
a: Its own bag, with its own sticker. The driver carried it up the path in both hands.
b: I did the opposite with ginger once. A whole kilo.
a: Between us we'd make one competent adult.

a: I volunteered at the litter pick down by the canal.
b: Find anything good?
a: A trolley, a wig, and a crisp packet with a competition that closed before I could walk.
b: Do you get one of those grabber things?
a: You do, and I'm not exaggerating when I say it's the most fun I've had all month.

a: I locked myself out, in slippers, holding a bag of recycling.
b: Doesn't anyone have a spare key?
a: Yes, me. It's in a very safe place, inside.
b: So what did you do?
a: Sat on the step until the woman downstairs came back and let me in with a bank card in about four seconds. I'm grateful, and also quite alarmed.

a: I've been going for a walk before breakfast. No headphones, just me and my thoughts.
b: And how are your thoughts?
a: Mostly about breakfast. But there's a whole little society out at that hour. The same man with the same two greyhounds, every day.
b: Are you on nodding terms?
a: With the greyhounds. I'm working up to the man.

a: {I} brought round a jar of homemade chutney, and I don't know what to do. It's terrible.
b: How terrible?
a: It fizzes. And I said it was the best I'd ever had, so there's more coming.
b: You've done this to yourself. This is exactly how my aunt ended up with forty china owls.
a: I'll have to emigrate.

a: I tried to return a kettle without the receipt, and I rehearsed a whole speech on the way.
b: With rising anger?
a: With a bit about consumer law. And the lad just said "no worries" and gave me the money.
b: What a waste of a speech.
a: I had nowhere to put the adrenaline. I walked round the block twice and bought the same kettle.

a: I did the crossword without looking anything up. First time ever.
b: The cryptic one?
a: Don't spoil this. The quick one. It took two days.
b: I'm still proud. My grandad did the cryptic in pen every morning, and when he died we found he'd just been putting in any words that fitted.
a: That is the best thing I've ever heard about anybody.

a: There was a toddler on the train narrating everything out of the window. "Cow. Cow. Not a cow."
b: A complete philosophy.
a: The entire carriage got involved. A man in a suit took his earphones out for the horses.
b: I'd pay extra for that carriage.
a: When they got off we all went quiet and looked at our phones, a bit bereft.

a: I went to sew on a button and I've sewn the pocket shut.
b: Was there anything in it?
a: My bus pass. I found that out at the bus stop.
b: Can it be read through the coat?
a: It can, actually. I have to sort of curtsey at the machine, but it works, so I may leave it.

a: I sat through a video call for ten minutes before I realised it was the wrong one.
b: Whose was it?
a: Something about warehouses. They asked if I had any concerns and I said the timeline felt ambitious.
b: And did it?
a: Everyone agreed! They've pushed it back a fortnight. It's the most I've achieved all week.

a: {I} want{s} us all to go and do one of those escape rooms.
b: With our track record? We couldn't get out of that multi-storey.
a: I said that. Apparently it builds trust.
b: I'll come, but I'm going to be the one who sits on the prop sofa and reads the clues out in a voice.
a: I'd assumed so. I'll be shouting numbers at a padlock.

a: I defrosted the freezer. It was like an archaeological dig.
b: What did you find at the bottom?
a: A tub labelled "brown" in my own handwriting.
b: Please tell me you didn't eat it.
a: I put it on some pasta, and I'm now fairly sure it was stewed plums. Not bad with parmesan, if I'm honest.

a: I got a proper letter today. Handwritten, with a stamp on.
b: Who from?
a: My old geography teacher, of all people. I wrote to her ages ago to say she'd made a difference, and then forgot I had.
b: Oh, that's lovely. What did she say?
a: That she remembered me very well, and she'd corrected two spellings. I've put it on the fridge.

a: I bought new pillows, and I can't believe how I was living before.
b: Is this who we are now? People who get excited about pillows?
a: Yes. I also have a favourite ring on the hob.
b: Back left.
a: Front right, you animal.
b: I don't think I know you at all.

a: I went to a dance class, on a whim. Beginners, it said.
b: They always say that, and then everyone's got their own shoes.
a: They all had their own shoes! I went left every time the room went right. At one point I was facing the fire exit on my own.
b: Will you go back?
a: I think so, weirdly. I didn't think about anything else for a whole hour.

a: Someone keeps leaving courgettes on the wall outside with a sign saying "please".
b: Not "please take one"?
a: Just "please". I think they've got an allotment and it's got out of hand.
b: You can grate them into a cake, you know. You can't taste them at all.
a: That's not the advert for courgettes you think it is.

a: {I} showed me a card trick, and I've been lying awake trying to work it out.
b: Have you asked how it's done?
a: {I} just tap{s} {my} nose. The card was in my shoe. My shoe, which I was wearing.
b: I think you're happier not knowing. It's always something dull, like practice.
a: I've been checking my shoes ever since.

a: The printer says it's out of cyan, so it won't print my form. The form is black.
b: It needs the cyan emotionally.
a: I took the cartridge out, shook it, and put it back, and it thanked me for installing a new one.
b: So you've lied to it.
a: We've lied to each other for years. It printed the form and then six blank pages, out of spite.

a: I've started writing down one good thing every night. I know, I know.
b: No, I like it. What was last night's?
a: "Parked well."
b: And the night before?
a: "Nice bit of cheese." It turns out I'm not a complicated person, and I've been worrying all these years for nothing.

a: I got chatting to an old man at the launderette who used to mend lighthouses.
b: That's not a real job, that's a children's story.
a: He had photos! He said the worst part was the stairs and the best part was also the stairs, because nobody could phone you on them.
b: Did you get his name?
a: No, his dryer finished. I missed him for the rest of the day.

a: I tried to take a nice photo of the moon.
b: Let me guess, a white dot.
a: A white smear, with a streetlight that came out beautifully.
b: Everyone has that photo. There must be billions of them.
a: I'll do it again next month, too. I'll see it over the rooftops and think, this time.

a: My cousin's had the baby.
b: Oh, congratulations! Everyone all right?
a: All fine. He looks like a furious little bank clerk. I held him for twenty minutes and didn't move a muscle.
b: Did you do the thing where you sway?
a: I'm still doing it. I caught myself rocking a bag of potatoes in the shop.
`
