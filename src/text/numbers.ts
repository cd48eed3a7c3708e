const UNITS = `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
  fifteen sixteen seventeen eighteen nineteen`.split(/\s+/)
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
const HAN_DIGITS = [...'〇一二三四五六七八九']

const WORD_VALUES = new Map<string, number>([
  ...UNITS.map((word, value) => [word, value] as const),
  ...TENS.map((word, index) => [word, 20 + 10 * index] as const),
  ...HAN_DIGITS.map((digit, value) => [digit, value] as const),
  ...Object.entries({ 零: 0, 两: 2, 兩: 2, 十: 10, 百: 100, 千: 1e3, 万: 1e4, 萬: 1e4 }),
  ...Object.entries({ 亿: 1e8, 億: 1e8, 천: 1e3, 만: 1e4, 억: 1e8 }),
  ...Object.entries({ hundred: 100, k: 1e3, thousand: 1e3, million: 1e6, billion: 1e9 }),
])

const SCALE = 'hundred|thousand|million|billion'
const BELOW_TEN = UNITS.slice(1, 10).join('|')
const BELOW_HUNDRED = `(?:(?:${TENS.join('|')})(?:[ -](?:${BELOW_TEN}))?|${UNITS.join('|')})\\b`
const SCALES = `(?: (?:${SCALE})\\b)`
const IN_ENGLISH = new RegExp(
  `\\b(?:a(?=${SCALES})|${BELOW_HUNDRED})(?:${SCALES}{1,2}(?: (?:and )?${BELOW_HUNDRED})?){0,4}`,
  'g',
)
// Without a currency, 5m may be metres.
const MONEY_SCALE = /(?<=\p{Sc}[\d.,]{1,12}) ?[mb]n?\b/gu
const ONE_AS_PRONOUN =
  /\b(?:(?:another|no) one\b(?!-)|(?:the|this|that|which) one\b(?![ -]\w)|one (?=of\b|another\b))/g

// Han numerals also spell ordinary words (一起), so they count only alone or before a measure.
const HAN_NUMERALS =
  '[〇零一二两兩三四五六七八九十][〇零一二两兩三四五六七八九十百千万萬亿億]{0,15}'
const IN_HAN = new RegExp(
  `${HAN_NUMERALS}(?=[年月日号天周週岁歳个個只匹次回人名位本件张枚台辆元块円点時つ]|小时|分钟|公里)|` +
    `(?<!\\p{L})${HAN_NUMERALS}(?!\\p{L})`,
  'gu',
)

const GROUPED = String.raw`\d{1,3}(?:(?:,\d\d){0,6}(?:,\d{3})+|(?:[ ']\d{3})+)(?!\d)(?:\.\d+)?`
const GROUPED_BY_DOTS = String.raw`\d{1,3}(?:(?:[. ]\d{3})+(?:,\d+| ?(?=€))|(?:\.\d{3}){2,})(?!\d)`
const DECIMAL_COMMA = String.raw`(?<!\d,)\d+,\d\d?(?!,?\d)`
const PLAIN = String.raw`\d+(?:\.\d+)*|(?<![\p{L}\d.])\.\d+`
// A hyphen after a word or a number joins (COVID-19, 3-5) and is no sign.
const SIGN = String.raw`(?<![\p{sc=Latin}\p{sc=Cyrillic}\d%°)-])-|\b(?:minus|negative) |零下|[负負]`
const NUMBER = new RegExp(
  String.raw`(?<sign>${SIGN})?\p{Sc}?(?<![a-z\d])` +
    `(?:(?<european>${GROUPED_BY_DOTS}|${DECIMAL_COMMA})|(?<digits>${GROUPED}|${PLAIN}))` +
    String.raw`(?:(?<!\d\d)[/⁄](?<divisor>[1-9])(?![\d/]))?` +
    String.raw`(?:(?:st|nd|rd|th)\b| ?(?<scale>(?:k|${SCALE})\b|[百千万萬亿億천만억](?!米|克)))?`,
  'gu',
)

/** Unicode keeps each script's ten digits in a row, and mostly with no digit before the zero. */
function asciiDigit(digit: string): string {
  const code = digit.codePointAt(0) ?? 0
  let value = 0
  while (/\p{Nd}/u.test(String.fromCodePoint(code - value - 1))) value++
  return String(value % 10)
}

/** `two hundred and five` or 二百零五. */
function valueOfWords(words: string[]): number {
  let total = 0
  let group = 0
  let last = 0
  for (const word of words) {
    const value = word === 'a' ? 1 : (WORD_VALUES.get(word) ?? 0)
    if (value >= 1000 && word !== '千') {
      total += (group + last || 1) * value
      group = last = 0
    } else if (value >= 100 || word === '十') {
      group += (last || 1) * value
      last = 0
    } else {
      last += value
    }
  }
  return total + group + last
}

function hanInDigits(numerals: string): string {
  const values = [...numerals].map((numeral) => WORD_VALUES.get(numeral) ?? 0)
  // Years are read digit by digit: 二〇二四.
  if (values.every((value) => value < 10)) return values.join('')
  return String(valueOfWords([...numerals]))
}

function withPlainSigns(text: string): string {
  // NFKC would make a decimal mark of the Chinese comma, and take a Thai vowel apart.
  return text
    .replaceAll('，', ', ')
    .replace(/\P{sc=Thai}+/gu, (run) => run.normalize('NFKC'))
    .replace(/[−–]/g, '-')
    .replace(/[^\P{Nd}0-9]/gu, asciiDigit)
}

/** Lower-case text with its numbers in ASCII digits, whatever script or words they had. */
export function withDigits(text: string): string {
  return (/^[ -~]*$/.test(text) ? text : withPlainSigns(text))
    .toLowerCase()
    .replace(MONEY_SCALE, (scale) => (scale.includes('m') ? ' million' : ' billion'))
    .replace(ONE_AS_PRONOUN, ' ')
    .replace(IN_ENGLISH, (words) => String(valueOfWords(words.split(/[ -]/))))
    .replace(IN_HAN, hanInDigits)
}

/** Takes the numbers out of a text from `withDigits`. Equal values are spelled alike. */
export function takeNumbers(text: string): { numbers: string[]; rest: string } {
  const numbers: string[] = []
  for (const { groups = {} } of text.matchAll(NUMBER)) {
    const { sign, european, digits = '', divisor = 1, scale = '' } = groups
    const plain = european?.replace(/[. ]/g, '').replace(',', '.') ?? digits.replace(/[ ,']/g, '')
    const value =
      (Number(plain) / Number(divisor)) * (WORD_VALUES.get(scale) ?? 1) * (sign ? -1 : 1)
    // A version such as 1.2.3 has no value, and a long id has more digits than a number keeps.
    const isExact = !Number.isNaN(value) && plain.length <= 15
    numbers.push(isExact ? String(Number(value.toPrecision(15))) : plain)
  }
  return { numbers, rest: text.replace(NUMBER, ' ') }
}
