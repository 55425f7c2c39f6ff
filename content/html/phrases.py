"""The stock wording of page boilerplate, matched against short lower-case lines."""

import re

# A heading after which the article is over.
CLOSING_HEADING = re.compile(
    r"""\W*(?:
    (?:related|similar|recommended|popular|recent|latest|more|other|trending)\ (?:\w+\ ){0,2}
        (?:posts?|articles?|stories|news|content|reading|links|blogs?)
    | related | more\ (?:from|like)\ .* | you\ (?:may|might)\ (?:also\ )?(?:like|enjoy|be\ interested).*
    | read\ (?:next|also) | up\ next | keep\ reading | most\ (?:read|popular)
    | (?:\d+\ |no\ |one\ )(?:comments?|responses?|replies|thoughts?)(?:\ (?:on|to)\ .*)? | comments(?:\W*\d+)?
    | leave\ a\ (?:reply|comment).* | (?:post|add)\ a\ comment | about\ the\ authors?
    | share\ this(?:\ \w+)? | like\ this
    | (?:subscribe|sign\ up)\ (?:to|for)\ .*newsletter.* | newsletter(?:\ abonnieren|\ bestellen|-anmeldung)?
    | (?:ähnliche|verwandte|weitere|neueste|letzte|beliebte|passende|aktuelle|mehr)\ (?:\w+\ )?
        (?:beiträge|artikel|posts|themen|meldungen|nachrichten|news|rezepte)(?:\ (?:zum|zu|aus|von)\ .*)?
    | mehr\ (?:zum\ thema|zu\ diesem\ thema|aus\ .*) | (?:\w+\ ){0,2}könnten?\ (?:\w+\ ){1,3}(?:interessieren|gefallen)
    | auch\ interessant | lesen\ sie\ (?:auch|mehr).* | meistgelesen.* | (?:vorheriger|nächster)\ (?:beitrag|artikel)
    | (?:\d+\ |keine\ |eine?\ )(?:kommentare?|antwort(?:en)?|gedanken?)(?:\ (?:zu|auf)\ .*)? | kommentare(?:\W*\d+)?
    | (?:schreibe?|hinterlasse|(?:schreiben|hinterlassen)\ sie)\ (?:\w+\ ){1,2}(?:kommentar|antwort).*
    | (?:artikel|beitrag)\ kommentieren
    | (?:einen\ )?kommentar\ (?:verfassen|schreiben|hinterlassen).* | über\ (?:den|die)\ autor\w*
    | teilen\ mit | gefällt\ mir | schlagwörter | schlagworte
    | articles\ (?:similaires|liés) | [àa]\ lire\ aussi | sur\ le\ même\ sujet | laisser\ un\ commentaire
    | (?:\d+\ )?(?:commentaires|comentarios|comentários|commenti|reacties|komentarze)
    | (?:artículos|entradas|noticias|posts)\ relacionad[oa]s | articoli\ correlati | leia\ também
    | комментарии | читайте\ также | похожие\ \w+ | 関連記事 | 相关文章 | 相关阅读
    )\W*""",
    re.X,
)

# A line of boilerplate: the whole line, then a label before a colon, then the opening words.
BOILERPLATE_LINE = re.compile(
    r"""©|\W*(?:
    (?:advert(?:isement)?|sponsored|anzeige|werbung|publicité|publicidad|share|tweet|teilen|drucken|merken|twittern
        |loading|wird\ geladen|copy|copied|table\ of\ contents|inhaltsverzeichnis|back\ to\ top|nach\ oben|zurück
        |weiterlesen|(?:read|learn|show|see)\ more|mehr\ (?:erfahren|lesen)|add\ to\ cart|reply|click\ to\ expand
        |(?:diese\w?\ )?(?:artikel|beitrag|seite|jetzt|auf\ \w+)\ (?:teilen|drucken|empfehlen|bewerten)
        |share\ (?:this|on)\ \w+|(?:reading\ time|lesezeit|lesedauer).{0,20}|\d+\ min\w*\.?\ (?:read|lesezeit))\W*$
    | (?:tags?|tagged|filed\ under|categor(?:y|ies)|schlagw[öo]rte?r?|stichw[öo]rte?r?|kategorien?|themen|photos?|image
        |(?:photo\ |image\ )?credits?|fotos?|bild|bild(?:quelle|nachweis)|(?:titel|beitrags)bild|related
        |read\ (?:more|also)|also\ read|lesen\ sie\ auch|auch\ interessant|mehr\ zum\ thema)\ ?:
    | (?:this\ entry\ was\ )?posted\ (?:in|on|by)\  | (?:last\ )?(?:updated|edited|published)(?::|\ on\ |\ \d)
    | follow\ (?:us|@) | folgen?\ (?:sie\ )?uns(?!.*,\ .*\.$)
    | dieser\ (?:beitrag|eintrag|artikel)\ wurde\ .*(?:veröffentlicht|abgelegt)
    | (?:veröffentlicht|geschrieben|gepostet|abgelegt|verschlagwortet|(?:zuletzt\ )?aktualisiert)
        (?::|\ (?:am|in|von|unter|mit)\b(?!.*,\ (?:\w+\ ){4,}\w+\.$))
    | (?:this|our)\ (?:web)?site\ uses\ (?:cookies|akismet) | we\ use\ cookies | wir\ (?:verwenden|nutzen)\ cookies
    | diese\ (?:web)?se?ite\ (?:verwendet|nutzt|benutzt)\ (?:cookies|akismet)
    | your\ e-?mail\ address\ will\ not | (?:deine|ihre)\ e-mail-adresse\ wird\ nicht
    | (?:subscribe\ to|sign\ up\ (?:for|to)|jetzt|abonnieren?|melden?\ (?:sie\ sich|dich))\ .*newsletter
    | an\ dieser\ stelle\ (?:finde|befinde)\w+\ .*(?:extern|inhalt) | empfohlener\ (?:\w+\ ){1,2}inhalt
    | ich\ bin\ damit\ einverstanden,\ dass\ mir | mit\ dem\ laden\ de[rs]\ \w+\ akzeptier
    | (?:hat|gefällt)\ (?:dir|euch|ihnen)\ (?:der|dieser|mein|unser)\ (?:artikel|beitrag)\b
    | (?:this\ (?:post|article)|dieser\ (?:beitrag|artikel))\ (?:(?:may\ )?contains?|enthält)\ (?:affiliate|werbung)
    | impressum\ ?[|·•] | letzte\ (?:änderung|aktualisierung)(?::|\ am\ \d)
    | the\ post\ .*\ appeared\ first | der\ beitrag\ .*\ erschien\ zuerst
    | copyright\ (?:©|\(c\)|\d{4}) | all\ rights\ reserved | alle\ rechte\ vorbehalten
    )""",
    re.X,
)

READ_MORE = re.compile(
    r"\W*(?:read\ (?:more|on|the)|continue\ reading|more\W*$|weiterlesen|mehr\b|lire\ la\ suite|leer\ más)", re.X
)

NEEDS_SCRIPTS = re.compile(
    r"(?:enable|turn on|activate|requires?|needs?|without) javascript"
    r"|javascript (?:is |must be )?(?:required|disabled|enabled)"
    r"|javascript.{0,30}aktivier|aktivier.{0,30}javascript"
    r"|^\W*(?:loading|please wait|redirecting|wird geladen)\b.{0,20}$",
    re.I,
)
