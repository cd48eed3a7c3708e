// Model-written. The names of things are invented, so that no model can guess or "correct" one.

const list = (text: string): string[] => text.trim().split(/\s+/)

export const WOMEN = list(`
  Adaeze Agnieszka Ailsa Akemi Alessia Amara Anouk Aoife Araceli Astrid Ayesha Beatriz Bethan Bronwyn
  Camille Carys Catriona Chiara Cleo Clodagh Cosima Dagny Dalia Delphine Dilys Dorota Ebele Edith Eleni
  Elif Elspeth Esme Eszter Farah Fenella Fiona Freya Gaynor Gemma Giulia Greta Gwen Halima Harriet Hattie
  Heloise Hilde Ilse Imogen Ines Ingrid Iona Isolde Jacinta Jolanta Josie Junko Kamala Karin Katya Keiko
  Kirsty Laleh Leonie Lidia Linnea Lorna Lucinda Maeve Magda Malika Marisol Marit Meera Mirela Morag
  Nadia Nasrin Nell Nerys Niamh Nkechi Noor Odile Oksana Oriana Orla Ottilie Paloma Parisa Petra Philippa
  Pilar Preeti Rafaela Rania Renata Rhian Roisin Romy Rosalind Ruta Sabine Sadie Saskia Selma Shirin
  Signe Sinead Solveig Sunita Svetlana Tamsin Tatiana Thandi Thea Tilda Ulrike Ursula Valeria Vesna
  Wanjiru Wilma Xanthe Ximena Yasmin Yolanda Yumi Yvette Zainab Zelda Zofia Zuleika Annika Bettina
  Corinne Deepa Eilidh Fatou Gudrun`)

export const MEN = list(`
  Abdi Adebayo Alasdair Anders Anselm Arjun Armando Aurelio Baptiste Barnaby Bashir Benedikt Bogdan Bram
  Callum Casimir Cedric Chidi Ciaran Cormac Cyrus Dafydd Darius Declan Desmond Dimitri Dougal Eamon Efrain
  Emeka Emrys Enzo Esteban Ewan Fabian Farid Fergus Florian Gareth Gaspard Geraint Giles Goran Gustav
  Hamid Hamish Hassan Henrik Hiro Horatio Hugo Idris Ignacio Imran Isidore Ivo Jamal Janek Jarvis Joaquin
  Jonas Jurgen Kamal Kasper Kenji Kofi Kwame Lachlan Lars Laszlo Leopold Lorcan Lucian Magnus Malik
  Marek Matteo Milos Mungo Murdo Naveen Nestor Nikolai Nils Obinna Olaf Omar Orhan Osian Otto Pablo
  Padraig Pascal Pavel Piotr Quentin Radek Rafiq Ranjit Reuben Rhodri Rohan Ronan Rufus Rupert Samir
  Sandeep Santiago Seamus Sergio Silas Soren Stellan Sven Tadeusz Takumi Tariq Thabo Tobias Tomasz
  Torsten Tristan Umberto Valentin Vikram Vince Waleed Wilfred Xavier Yannick Yusuf Zoltan Zubin Aksel
  Bertrand Conrad Dermot Elias Fintan Gideon`)

const ENGLISH = list(`
  Ansel Arken Bask Belver Brack Brindle Cald Cawl Chal Corm Crail Dask Denner Dorl Drum Eller Emmer Farl
  Fenner Flax Garn Glaive Gorse Hask Harn Hollin Ickle Inver Jarl Keld Kessel Kirn Lang Larn Ludder Marl
  Mossel Nadder Norl Ockle Orms Pell Pender Quarl Rask Rendle Rud Sall Skel Stam Tarn Thrax Tibber Ulver
  Varn Wend Whit Wrax Yarl Yelver`)

const LATIN = list(`
  Alv Amb Ard Belk Borv Brav Carv Cend Corv Dalm Delv Dorv Elv Emb Esk Falc Ferv Forz Galv Gend Halv
  Hesp Isk Ilv Jand Jov Kalm Kelv Korv Lomb Lurv Malv Merv Morv Nald Nelk Norv Olm Orv Ost Palv Parz
  Quend Ralv Renz Rov Sulv Sarn Solm Talv Tend Torv Ulm Urs Vald Velk Vorn Wend Zand Zelv`)

const THINGS = list(`
  Acorn Amber Apple Badger Barley Biscuit Bramble Button Candle Cedar Cherry Cinder Clover Cobble Copper
  Cotton Crumb Damson Ember Fennel Fern Fig Flint Ginger Hazel Heron Honey Ink Ivy Juniper Lantern Lemon
  Maple Marble Mitten Moth Nettle Nutmeg Otter Paper Pebble Pepper Pickle Plum Quince Raven Ribbon Rust
  Saffron Salt Sorrel Sparrow Tallow Thimble Thistle Tinder Toffee Velvet Walnut Willow`)

function joined(stems: string[], endings: string): string[] {
  return stems.flatMap((stem) => list(endings).map((ending) => stem + ending))
}

function numbers(first: number, step: number): string[] {
  return Array.from({ length: 900 }, (_, index) => String(first + index * step))
}

/** 900 values of each kind. No word is in two lists. */
export const VALUES = {
  town: joined(
    ENGLISH,
    'wick ford bury mouth bridge chester minster haven port borough field stow market cester pool',
  ),
  village: joined(
    ENGLISH,
    'combe thorpe mere dale brook holme stead marsh thwaite dean hurst beck wold croft leigh',
  ),
  hill: joined(
    ENGLISH,
    'fell crag pike tor ridge scar knott moor barrow cairn rigg down nab howe peak',
  ),
  surname: joined(
    ENGLISH,
    'son man wright smith by ton worth shaw berg stein ski kin ward lake more',
  ),
  firm: joined(
    LATIN,
    'atech icorp osoft adyne ionix aworks itron ogen alink icom ostat aplex onet itek odata',
  ),
  car: joined(LATIN, 'etta ano ara ello essa ino ante aro ezza ica iva ola ura esco izo'),
  island: joined(
    LATIN,
    'ossos ikos athos issa onia eira umba anos oros ynthos aria imnos opelos uvu ouna',
  ),
  brand: joined(LATIN, 'ique ault enne oire eaux ance agne ium eri ex ora yx ista ade avi'),
  cafe: joined(
    THINGS,
    'house yard kettle crust larder hatch nook spoon cup loft pantry hearth porch cellar oven',
  ),
  pet: joined(
    THINGS,
    'paws socks boots whiskers toes puff face ears chops kins pants belly nose bonce fluff',
  ),
  band: joined(
    THINGS,
    'riot choir engine ghost signal parade static club machine theory motel radio saints wolves youth',
  ),
  title: joined(
    THINGS,
    'tide fall song winter harbour hour road kingdom vigil crown shore gate season country mile',
  ),
  rent: numbers(600, 1),
  code: numbers(100_237, 977),
  salary: numbers(27_050, 50),
}

export type Kind = keyof typeof VALUES
