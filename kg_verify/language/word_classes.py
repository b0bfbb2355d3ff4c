"""The words of English that do a job in a sentence, and those that add nothing to what it claims."""

from kg_verify.language.senses import PREPOSITIONS

_CLASSES = {
    "a": "a an some any another",
    "the": "the this these those",
    "be": "is are was were be been being am",
    "have": "has have had having",
    "do": "do does did can",
    "not": "not never no nt neither nor cannot",
    "and": "and plus",
    "but": "but while whilst whereas although though",
    "which": "which who that whom",
    "where": "where when",
    "whose": "whose",
    "pronoun": "it he she they him them i we you",
    "possessive": "its his her their",
    "preposition": " ".join(PREPOSITIONS) + " among amongst alongside across until till between before after via like",
    # Emphasis, and links to the sentences around.
    "filler": "also too either both even actually really indeed currently now still presently originally well yes "
    "yeah yep yup nope oh ok okay moreover furthermore however additionally today there here all traditionally "
    "commonly typically usually mainly primarily chiefly notably famously interestingly remarkably importantly "
    "surprisingly sadly tragically unfortunately fortunately ironically curiously unusually incidentally arguably "
    "certainly definitely clearly obviously undoubtedly truly quite very exactly precisely just simply meanwhile "
    "likewise similarly thus therefore hence finally overall specifically particularly especially himself herself "
    "itself themselves eventually ultimately later subsequently then already officially widely highly strikingly "
    "hugely immensely ever again respectively so anyway each apiece together such thereby",
    # They claim something, and may stand anywhere. So may any other word that ends in "-ly".
    "adverb": "only once formerly previously often always sometimes alone",
    # Judgements that no source could confirm or deny.
    "praise": "famous famed renowned celebrated acclaimed legendary iconic seminal influential landmark classic "
    "groundbreaking ground-breaking pioneering revolutionary pivotal foundational canonical beloved popular "
    "well-known best-known brilliant wonderful great excellent remarkable impressive outstanding superb fine "
    "beautiful elegant stunning amazing fascinating interesting important notable prominent eminent distinguished "
    "esteemed prestigious gifted talented harrowing gripping moving charming vibrant bustling historic picturesque "
    "lovely mighty towering timeless unforgettable masterful whopping mere magnificent splendid marvellous marvelous "
    "terrific fantastic sublime majestic glorious illustrious revered respected admired adored masterly delightful "
    "powerful haunting thrilling blockbuster much-loved",
    # They leave it open whether the sentence is true, or limit what it says.
    "hedge": "or if unless whether may might could would should will must shall perhaps maybe possibly probably "
    "allegedly reportedly supposedly purportedly apparently presumably seemingly likely unlikely except without "
    "almost nearly hardly barely rarely seldom suppose imagine myth misconception hoax rumour rumor rumoured "
    "rumored false falsely wrongly mistakenly incorrectly true untrue deny denies denied doubt doubts doubted claim "
    "claims claimed allege alleges alleged believe believes believed thought tried attempted planned think thinks "
    "say says said argue argues argued assume assumes assumed insist insists suggest suggests suggested seem seems "
    "seemed yet what why how wish according plans hoped hopes wanted wants failed refused pretended instead rather "
    "unlike",
}
CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
# Nouns that stay true of someone when the term is over.
LASTING = {"graduate", "alumnus", "alumna", "alma", "winner", "recipient", "laureate", "founder", "builder", "veteran"}
