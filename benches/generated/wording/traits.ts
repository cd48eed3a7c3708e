// Model-written.
import type { Trait } from './topic.ts'

const home: Trait = {
  kind: 'town',
  says: [
    "{I've} got [a little flat|half a house|the top floor of a terrace] in {value}, and [the stairs are a menace|the walls are paper thin|the boiler has a personality].",
    '{I} live{s} in {value}, so [everything is two buses away|the last train is always a worry|nobody ever just drops in].',
    "They're digging up {my} street again. That's what {I} get{s} for living in {value}.",
    "{I'm} [properly|completely|very happily] settled in {value}. Even the [postman|woman at the chemist] says hello.",
    "If you're posting anything to {me}, {my} address is the {value} one.",
    '{I} keep{s} [moaning|grumbling] about living in {value}, but {I} secretly love{s} it.',
  ],
  leads: [
    'Remind me where {I} live{s}? I want to post something.',
    'Whereabouts {am} {I} living, again? I was trying to picture it.',
  ],
  replies: [
    'In {value}, [just behind the station|up past the hospital|near the old brewery].',
    "It's {value}. [The end with the seagulls|Not the pretty end, sadly|Right on the ring road].",
  ],
  changes: [
    "{I've} moved! {I} live{s} in {value} now, [surrounded by boxes|with no curtains yet].",
    "The removal van has been and gone, so {I'm} officially living in {value}.",
    '{I} finally gave up the old flat and moved to {value}. [Twice the room, half the shops|It all happened very fast].',
  ],
  stills: ['{am} {I} still living in the same flat?', '{do} {I} still live at the old address?'],
  reactions: [
    'I changed trains there once. Decent chips.',
    "I'll have to look that up on a map.",
    'There are worse places to end up.',
    'I keep meaning to visit that part of the world.',
  ],
  claim: '{I} live{s} in {value}',
  plan: 'move to {value}',
  questions: ['Which town is home to {who}?', 'In which town does {who} reside?'],
  before: 'Which town was home to {who} before {value}?',
}

const employer: Trait = {
  kind: 'firm',
  says: [
    '{I} work{s} at {value}, where [every meeting has a pre-meeting|the lift has been broken for months|they count the teabags].',
    "It's [audit|appraisal|deadline] week at {value}, so {I'm} [chained to the desk|at work until all hours].",
    '{my} job at {value} is [mostly spreadsheets|nine parts email], apart from the odd fire drill.',
    "{I've} been given a new lanyard at work. {value} really knows how to spoil its staff.",
    "{I'm} on the payroll at {value}, though it's hard to explain what the job actually is.",
  ],
  leads: [
    'Who is it {I} work{s} for? I can never remember the name.',
    'Someone asked me where {I} work{s} and I went completely blank.',
  ],
  replies: [
    "It's {value}. [They do something with logistics|Nobody has ever heard of them|Big glass building, terrible canteen].",
    'An outfit called {value}. [Sounds like a cough medicine, I know|The logo is a sort of blob].',
  ],
  changes: [
    "{I've} switched jobs! {I} work{s} at {value} now.",
    "{I} handed in {my} notice, and {I've} just started a new job at {value}.",
    "New job alert: {I've} gone over to {value}. [Better hours, worse biscuits|First week survived].",
  ],
  stills: ['{am} {I} still in the same job?', '{do} {I} still work at the same place?'],
  reactions: [
    'Well, it keeps the lights on.',
    'I hope they appreciate {me}.',
    "They're lucky to have {me}, honestly.",
    'Every office is the same office, really.',
  ],
  claim: '{I} work{s} at {value}',
  plan: 'take a job at {value}',
  questions: ['Which company employs {who}?', "Which firm is {who}'s employer?"],
  before: 'Which company employed {who} before {value}?',
}

const dentist: Trait = {
  kind: 'surname',
  phrase: 'Dr {value}',
  says: [
    '{my} dentist, Dr {value}, [hums the whole way through|only asks questions when your mouth is full].',
    "{I} need{s} a filling. At least {my} dentist is Dr {value}, who's [very gentle|quick about it].",
    'Dr {value} has given {me} the flossing lecture again. Dentists can always tell.',
    "{I'm} registered with a dentist called Dr {value}, and the waiting room has [a fish tank|magazines older than us].",
  ],
  leads: [
    'Which dentist {do} {I} go to? A colleague is hunting for one.',
    "Who's {my} dentist? I'm collecting recommendations.",
  ],
  replies: [
    "That would be Dr {value}. [There's a waiting list, mind|Cold hands, kind eyes].",
    'Dr {value}, [above the shoe shop|round the back of the library].',
  ],
  changes: [
    "{I've} switched dentists. It's Dr {value} from now on.",
    "{my} old dentist retired, so {I've} been handed over to Dr {value}.",
    "{I} got fed up with the cancellations and changed dentist. {I'm} with Dr {value} now.",
  ],
  stills: ['{am} {I} still with the same dentist?', '{do} {I} still go to that old dentist?'],
  reactions: [
    'Just reading that made my jaw ache.',
    "Which reminds me that I'm overdue.",
    'Rather {me} than me.',
    'A good one is worth hanging on to.',
  ],
  claim: '{my} dentist is Dr {value}',
  plan: 'register with a dentist called Dr {value}',
  questions: ["Who looks after {who}'s teeth?", "Who takes care of {who}'s teeth?"],
  before: "Who looked after {who}'s teeth before Dr {value}?",
}

const car: Trait = {
  kind: 'car',
  phrase: 'the {value}',
  says: [
    "{my} car is making that noise again. It's an ancient {value}, so [no surprise|fair enough really].",
    '{I} drive{s} a [green|dented|very small] {value} that smells permanently of [wet coats|oranges].',
    '{my} {value} scraped through its inspection. The mechanic called it a brave little car.',
    '{I} got a wardrobe into the back of {my} {value}. That car is bigger on the inside.',
  ],
  leads: [
    'What car {have} {I} got? I need to know if a bookcase would fit.',
    'What {do} {I} drive, again?',
  ],
  replies: [
    'A [blue|silver|mustard] {value}. [The seats fold flat|Roomier than it looks].',
    'An elderly {value}, [held together with tape|with one odd door].',
  ],
  changes: [
    "{my} old car finally died, and {I've} replaced it with a second-hand {value}.",
    "{I've} traded the car in. {I} drive{s} a [red|shiny|nearly new] {value} now.",
    '{I} sold the old car and switched to a little {value}. [It has heated seats|It beeps at everything].',
  ],
  stills: ['{am} {I} still driving the same old thing?', '{have} {I} still got the same car?'],
  reactions: [
    'As long as it starts in the morning.',
    'My uncle had one of those and talked to it.',
    "I'll know who to ask for a lift, then.",
    'I can only tell them apart by colour.',
  ],
  claim: '{I} drive{s} an old {value}',
  plan: 'buy a used {value} at a car auction',
  questions: ['Which vehicle does {who} own?', 'Which model of vehicle belongs to {who}?'],
  before: 'Which vehicle did {who} own before the {value}?',
}

const cafe: Trait = {
  kind: 'cafe',
  says: [
    '{my} favourite spot for coffee is {value}. [They do a cardamom bun|You can sit for hours and nobody minds].',
    "{I} won't get coffee anywhere but {value}. It's getting to be a bit of a religion.",
    "They start making {my} coffee at {value} before the door has even shut. That's how often {I'm} in there.",
    '{I} swear{s} by the coffee at {value}, [queue and all|wobbly tables and all].',
  ],
  leads: [
    "Where's that place {I} always get{s} coffee?",
    "What's {my} favourite place for coffee? I owe {me} one.",
  ],
  replies: [
    "It's called {value}. [Yellow door, easy to miss|Get there before ten].",
    'That would be {value}, [no contest|every single time].',
  ],
  changes: [
    "{I've} defected. {my} favourite coffee is at {value} now.",
    "{my} usual coffee place went downhill, so {I've} switched to {value}.",
    "{I've} gone off the old coffee place completely. It's {value} or nothing these days.",
  ],
  stills: ['{am} {I} still loyal to the same coffee place?'],
  reactions: [
    'Now I want a pastry.',
    'Noted, for next time.',
    "It's good to be a regular somewhere.",
    'I dread to think what that adds up to in a year.',
  ],
  claim: '{my} favourite coffee place is {value}',
  plan: 'start getting coffee at {value}',
  questions: ['Which cafe does {who} like best?', 'Which cafe does {who} prefer?'],
  before: 'Which cafe did {who} prefer before {value}?',
}

const band: Trait = {
  kind: 'band',
  says: [
    '{my} favourite band is {value}, and {I} will explain why at length to anyone.',
    "{I've} had {value} on repeat again. No other band gets a look in.",
    "There's no band {I} love{s} more than {value}. [There is a tote bag|Even the dodgy third album].",
    "{I'm} devoted to {value}. Name any other band and you get a pitying look.",
  ],
  leads: [
    "Who's {my} favourite band? I'm making a playlist.",
    "What's that band {I'm} so obsessed with?",
  ],
  replies: [
    "It's {value}, [by a mile|and it isn't close]. [Lots of cello|Very loud, very sad].",
    'They go by {value}. [Start with the early stuff|Two drummers, for some reason].',
  ],
  changes: [
    "{I've} got a new favourite band, {value}. The old lot have been dethroned.",
    "{I've} gone off {my} old favourite band entirely. It's all {value} now.",
    '{value} have taken over as {my} favourite band. [It only took one album|Nobody saw it coming].',
  ],
  stills: ['{am} {I} still obsessed with the same band?'],
  reactions: [
    "I'll put them on while I cook.",
    "I'll nod as if I've heard of them.",
    'That figures, somehow.',
    'I stopped finding new things to listen to at about twenty-five.',
  ],
  claim: '{my} favourite band is {value}',
  plan: 'get into that band {value}',
  questions: ['Which musical group does {who} like best?', 'Whose music does {who} enjoy most?'],
  before: 'Which musical group did {who} like best before {value}?',
}

const gym: Trait = {
  kind: 'brand',
  says: [
    "{I'm} a member at {value}, the gym with [the freezing showers|the enormous mirrors].",
    "{I} did a spin class at {my} gym, {value}, and can't manage stairs.",
    '{I} lift{s} weights at {value} three mornings a week, [before it gets busy|at an hour I consider rude].',
    '{my} gym, {value}, has [put the towels behind a paywall|started playing whale song].',
  ],
  leads: ['Which gym {do} {I} use?', "What's {my} gym called? I saw an offer somewhere."],
  replies: [
    "It's {value}. [Nothing fancy, but it's clean|The one with the purple sign].",
    'A place called {value}, [under the railway arches|next to the tile warehouse].',
  ],
  changes: [
    "{I've} quit the old gym and joined {value}. [It has a sauna|Cancelling took three letters].",
    "{I've} switched gyms, to {value}. [Fewer people filming themselves|It opens earlier].",
    "{my} gym shut down with no warning, so {I'm} at {value} now.",
  ],
  stills: ['{am} {I} still at the same gym?', '{do} {I} still use that awful gym?'],
  reactions: [
    'I feel tired just hearing about it.',
    'Good for {me}. I count carrying the shopping.',
    'Very virtuous.',
    'I admire it from a safe distance.',
  ],
  claim: '{my} gym is {value}',
  plan: 'join a gym called {value}',
  questions: ['Where does {who} exercise?', 'At which fitness centre does {who} train?'],
  before: 'Where did {who} exercise before {value}?',
}

const holiday: Trait = {
  kind: 'island',
  says: [
    "{I've} booked a fortnight on {value} for next summer. [Nothing like planning ahead|It was half price this far out].",
    "{my} big trip next year is to {value}, and there's already a spreadsheet.",
    "{I'm} saving every penny for next year's holiday on {value}.",
    "The deposit's paid, so {I'm} off to {value} for a holiday next summer.",
  ],
  leads: [
    'Where {am} {I} going for the big trip next year?',
    "Did {I} ever decide on next summer's holiday?",
  ],
  replies: [
    "It's going to be {value}. [Two ferries and a donkey, apparently|One beach, one shop].",
    'All booked for {value}. [I had to look it up too|Mostly goats, by the sound of it].',
  ],
  changes: [
    "{my} holiday next summer has changed. {I'm} going to {value} instead.",
    "The airline scrapped the route, so {I've} switched next year's trip to {value}.",
    "{I've} rebooked next summer's holiday. It's {value} now, [which looks nicer anyway|and that is final].",
  ],
  stills: ['Is {my} trip next summer still to the same place?'],
  reactions: [
    "I'm not jealous. I'm extremely jealous.",
    'I expect a postcard.',
    "It's good to have something on the horizon.",
    "I can't even plan as far as the weekend.",
  ],
  claim: '{my} holiday next summer is on {value}',
  plan: 'book a holiday on {value}',
  questions: [
    'Which island does {who} intend to visit?',
    "What is the destination of {who}'s coming vacation?",
  ],
  before: 'Which island did {who} intend to visit before choosing {value}?',
}

const rent: Trait = {
  kind: 'rent',
  phrase: '£{value}',
  says: [
    '{my} rent is £{value}, and that [includes nothing|is without bills].',
    "{I} hand{s} over £{value} in rent on the first, and then it's [lentils|toast] until payday.",
    "{I'm} charged £{value} in rent, for a place where [the oven door hits the fridge|the windows whistle].",
    "{I} did a budget, and the rent alone is £{value}. It's a short budget.",
  ],
  leads: ["What's {my} rent, if that's not too nosy?", 'What rent {am} {I} being charged?'],
  replies: [
    'It comes to £{value}, [plus bills|believe it or not].',
    'Brace yourself: £{value}. [And no parking|Apparently that is normal].',
  ],
  changes: [
    "{my} rent has changed. It's £{value} from now on.",
    "{I've} signed a new lease, so the rent is now £{value}.",
    'The agency has redone {my} contract, and the new rent is £{value}.',
  ],
  stills: ['Is {my} rent still the same?'],
  reactions: [
    "I've lost all sense of what's normal.",
    'My parents would faint.',
    "It's never a round number, is it?",
    'We should all go and live on a boat.',
  ],
  claim: '{my} rent is £{value}',
  plan: 'take a flat with a rent of £{value}',
  questions: [
    'How much does {who} spend on housing each month?',
    "What does {who}'s accommodation cost each month?",
  ],
  before: 'How much did {who} spend on housing each month before it became £{value}?',
}

const cat: Trait = {
  kind: 'pet',
  says: [
    '{my} cat, {value}, has [been sick in a shoe|learned to open the fridge|brought in half a moth].',
    '{I} got woken at five by the cat again. {value} has no respect for weekends.',
    "{I've} got a cat called {value} who [only drinks from the tap|hates everyone equally].",
    '{my} cat {value} [sat on the keyboard and sent an email|got stuck behind the washing machine].',
  ],
  leads: ["What's {my} cat called, again?", "I've forgotten what {my} cat is called. Awful of me."],
  replies: [
    "It's {value}. [Answers to nothing, obviously|Don't ask, it's a long story].",
    'Officially {value}, [though mostly just "get down"|for reasons lost to history].',
  ],
  changes: [
    "{I've} renamed the cat. It's {value} now, since the old one never stuck.",
    '{my} cat goes by {value} now. The vet has changed the records and everything.',
  ],
  stills: ['Is {my} cat still called the same thing?'],
  reactions: [
    'I require photographs.',
    'That animal runs the household.',
    'Imagine shouting that down the street.',
    'An icon, frankly.',
  ],
  claim: '{my} cat is called {value}',
  plan: 'adopt a cat called {value}',
  questions: ["What is the name of {who}'s pet?", "Which name does {who}'s pet have?"],
  before: "What was the name of {who}'s pet before it became {value}?",
}

export const TRAITS = [home, employer, dentist, car, cafe, band, gym, holiday, rent, cat]
