import { LABEL_REPLY_FORMAT } from '../../src/scoring/verdicts.ts'

/** One prompt for all categories: a real user would not say what kind of question is coming. */
export const ANSWER = `These memories come from conversations between two people. Each starts with the date on which it was said.

{context}

Answer the question from the memories.
- Reply with a short phrase, in the memories' own words where you can.
- Turn relative times such as "last week" into dates, counting from the memory's date.
- Where memories disagree, the later one holds.
- You may combine memories and draw plain conclusions from them.
- If they give no basis for an answer, reply: No information available.

Question: {question}`

export const JUDGE = `Decide whether an answer to a question about a conversation agrees with the gold answer.

Question: {question}
Gold answer: {gold_answer}
Answer: {generated_answer}

CORRECT: it gives the gold answer's information. Wording, length and further detail do not matter. A time is right if it means the same date or period, in any format.
WRONG: it contradicts the gold answer, names only the topic and not the fact asked for, or says that it does not know.

${LABEL_REPLY_FORMAT}`

export const ABSTENTION_JUDGE = `A conversation does not hold the answer to this question, often because the question credits the wrong person. Decide whether the answer recognises that.

Question: {question}
Answer: {generated_answer}

CORRECT: it says that the information is not available, or it corrects the question's false premise.
WRONG: it answers as though the premise were true.

${LABEL_REPLY_FORMAT}`
