"""The word lists that tell a connective's causal uses from its others."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FEELINGS = words(
    "glad happy sorry surprised pleased delighted astonished amazed shocked relieved proud disappointed sad "
    "grieved startled horrified annoyed amused alarmed thankful grateful angry vexed overjoyed furious "
    "upset frightened terrified puzzled disgusted embarrassed indignant dismayed astounded outraged "
    "offended"
)
# As the opening of a sentence ("Fearing a trap, ...", "Exhausted, ...") these give its reason.
MOODS = FEELINGS | words(
    "being fearing wishing wanting hoping lacking finding seeing hearing dreading desiring needing "
    "suspecting perceiving noticing exhausted tired weary enraged angered infuriated encouraged emboldened "
    "inspired impressed frustrated dissatisfied anxious eager afraid unwilling unable worried desperate"
)
# What seldom merely coincides with an event: "laughed when he fell", "died after eating it".
REACTIONS = FEELINGS | words(
    "laugh smile grin chuckle giggle blush flush weep sob scream shriek groan gasp sigh frown wince tremble "
    "shudder shiver faint rejoice cheer panic flee die kill drown injure wound destroy damage collapse sink "
    "crash explode resign arrest dismiss expel suspend cancel abandon surrender retreat withdraw disband "
    "tired weary exhausted sore hoarse breathless famous afraid ashamed mad pale wake awaken recoil flinch "
    "shrink howl yell roar growl bark stare marvel brighten redden cry anxious uneasy excited scared perish "
    "capsize dissolve defunct bankrupt evacuate halt postpone disqualify imprison ban"
)
SYMPTOMS = REACTIONS | words(
    "shake quiver red white dance jump leap beam glow choke speechless dumb numb stamp pant ache sparkle "
    "shout weak sick wild writhe moan crimson flash swell throb start stiff blue"
)
STATES = MOODS | SYMPTOMS | words("hungry thirsty cold hot poor ill busy curious sleepy drunk")
# What comes of going on too long: "laughed till he cried".
STRAINS = words(
    "tired weary exhausted hoarse breathless sore dizzy sick red ache cry bleed scream shine glow burst choke"
)
# "Punished for stealing" gives a cause, where "used for cutting" gives a purpose.
VERDICTS = words(
    "criticize criticise blame thank angry credit notable arrest condemn famous punish grateful apologize "
    "apologise scold reproach praise rebuke admire ashamed hate chide fine curse sentence reward sorry "
    "imprison execute hang convict sue reprimand reprove censure upbraid laugh despise love commend honor "
    "honour renowned notorious whip flog beat dismiss expel ban suspend jail ridicule mock abuse bless kill "
    "prosecute denounce congratulate applaud respect excommunicate banish indebted thankful attack "
    "disqualify know remember note celebrate award nominate fire sack indict fault chastise berate penalize "
    "resent envy pity reprehend rebuff deride lambast acclaim laud hail infamous popular revere venerate "
    "persecute shoot"
)
# "Convicted of stealing", "tired of waiting", "weary with walking".
WEIGHED = words("convict accuse charge credit guilty repent ashamed proud tired tire weary sick hoarse glad")
BEFORE_GERUND = {
    "for": VERDICTS,
    "of": WEIGHED,
    "with": WEIGHED,
    "at": FEELINGS,
    "from": REACTIONS,
    "after": REACTIONS,
}
# "Began by asking" and "replied by nodding" give a manner, not a result.
MANNERS = words(
    "begin start end finish conclude close open commence continue proceed follow precede respond answer "
    "react retaliate counter mean call know accompany characterize characterise define judge go come work "
    "celebrate pronounce find honor honour reciprocate act operate function argue distinguish wait return "
    "pass try play treat interrupt explain show oblige govern cite seek lead fill carry spend greet attempt "
    "illustrate announce terminate vary support assure drive break accomplish achieve express signify "
    "contrast exhibit maintain cast intimate embrace point pose indicate demonstrate acknowledge"
)
# "When he came back she was sorry" tells only the time.
MOVES = words("come go reach return arrive enter leave pass get")
HEDGES = words("must may might evidently probably apparently perhaps doubtless")
SEEMING = words("seem appear know see think tell believe look")
MOTIVES = words("fear want wish love hate need hope dread long desire afraid anxious eager tired hungry")
# Never effects: "it is wet, so I know it rained" gives evidence, and "so he took..." waits for its object.
NO_EFFECTS = words(
    "know think believe guess presume see bet conclude assume infer expect reckon imagine tell take bring "
    "hold keep use give show share present go come add"
)
# "Only too happy to help" prevents nothing, and "so far that" names no cause.
COURTESIES = words("happy pleased delighted ready willing apt eager anxious")
IDIOMS = words("good kind bad glad sorry thankful happened far long great late evident")
FORCE = words(
    "much hard fast violently heartily loudly loud deeply badly severely heavily rapidly often greatly "
    "fiercely terribly dreadfully tightly vigorously"
)
# "Trembled with fear" names its cause by a noun, which stands here beside its verb or adjective.
PASSIONS = dict(
    pair.split(":")
    for pair in words(
        "fear:afraid fright:frightened terror:terrified horror:horrified alarm:alarmed joy:happy "
        "shame:ashamed delight:delighted pleasure:pleased happiness:happy anger:angry rage:angry "
        "fury:furious cold:cold indignation:indignant vexation:vexed excitement:excited pain:hurt "
        "agony:hurt grief:grieve sorrow:sad hunger:hungry thirst:thirsty starvation:starve fatigue:tired "
        "exhaustion:exhausted surprise:surprised astonishment:astonished amazement:amazed relief:relieved "
        "pride:proud heat:hot embarrassment:embarrassed anxiety:anxious weakness:weak laughter:laugh "
        "disgust:disgusted"
    )
)
CAUSING = words("causing forcing prompting compelling enabling allowing leading making rendering")
CAUSED = words("caused forced prompted compelled made")
