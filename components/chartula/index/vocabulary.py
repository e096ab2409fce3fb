"""Words and names that mean the same, which no rule of spelling could tell.

Each line lists equivalents, in any one of their cases, with a hyphen for a space.
"""

from collections.abc import Callable

PLACES = """
Alamannia Alemannia Almania Allemagne
Anagnia Anagni
Andegavis Andecavensis Angers
Anglia Angleterre Inglaterra
Angolismensis Engolisma Angoulesme Engolesme
Aquilegia Aquileia
Aquisgranum Aachen
Argentina Strazburg Strasbourg
Asloensis Osloensis Oslo
Aurelianis Orliens Orléans
Austria Oesterreich Autriche
Autissiodorum Aucerre Auxerre
Avinio Avinione Avignon
Babenberg Bamberg
Bawaria Baioaria Baviere
Belvacum Biauvés Beauvais
Bituricis Bourges
Blesis Blois
Britannia Bretagne Bretaigne
Burgundia Bourgogne Bourgoigne Borgonna
Campania Champagne Champaigne
Carinthia Kernden
Carnotum Chartres
Castiella Castilla
Colonia Coloigne Cologne
Corduba Cordoua
Dacia Dascia
Francia France Francorum
Frisinga Frigisinga
Gallecia Gallizia
Sevilla Hispalis
Hungaria Ungaria Hongrie
Jerusalem Jerosolyma Jerosolimitanus Hierusalem Hierosolyma
Laudunum Laon
Legionensis León
Lemovicis Limoges
Lugdunum Lyon
Maius-Monasterium Maioris-Monasterii Marmoutier
Meldis Meaux
Moguntia Maguntia Mogontia Moguntinus Maguntinus Mogontinus
Normannia Normandie
Ovetum Oviedo
Parisius Paris
Patavia Pazzow Passau
Pictavis Poitiers
Ratispona Radaspona Reganesburg Regensburg
Remis Reims
Rothomagus Rouen
Salzburg Iuvavensis
Senonis Sens
Silvanectum Senlis Sanlis
Suessionis Soissons
Treveris Trier
Turicensis Turegum Zurich
Turonis Tours
"""

BYNAMES = """
Fernández Ferrández
Gonçález Gonçálvez
"""

GIVEN_NAMES = """
Adelheidis Alheidis Adelaidis Aalips Aaliz Aelis Alix
Agnes Agnetis Ignés
Albertus Adalbertus Adelbertus Albrecht Aubert
Alfonsus Alfonso Aldefonsus Adefonsus Alphonse
Alvarus Alvar
Arnoldus Arnaldus Ernaldus Arnaud Arnaut
Bartholomeus Bartolomé Berthelemi
Beatrix Beatricis
Benedictus Benoit Beneoit Benito
Carolus Charles Carlos
Clemens Clementis Climent
Conradus Chunradus Chuonradus
Didacus Diego Diago Diag
Dionysius Denis
Dominicus Domingo
Eberhardus Evrardus Ebrardus
Egidius Gilles Gile
Elisabeth Ysabellis Ysabel Ysabeau
Ferdinandus Fernandus Fernando Ferrando Fernán Ferrán
Galterus Walterus Waltherus Gaulterius Gauterus Gautier
Garcia Garsias
Gaufridus Galfridus Gausfredus Geffroy Gieffroy Geoffroy Joffroy
Georgius Georius
Gerhardus Gerardus Girardus
Guido Guidonis Guy
Gundisalvus Gonçalo Gonçalvo
Henricus Heinricus Hainricus Heinrich Henri Enrique Anrique
Hippolytus Ypolitus Yppolitus
Hugo Hugonis Hugues Hue Ugo
Jacobus Jaques Jacques Jaymes
Johannes Jehan Jehanne Jean Juan Joannes Jans
Laurentius Lorent Lorenço Lorienço
Leopoldus Liupoldus Liutpoldus
Ludovicus Ludwicus Ludewicus Loys Looys Louis Luis
Margareta Marguerite
Mathildis Mehtildis Mahaut
Matheus Mahy Mathieu
Michael Michahel Michiel Miguel
Nicolaus Nicolas Nicholas Nicolai
Odo Odonis Odone Odoni Odonem Eudes Huede
Pelagius Pelayo Pelay
Petrus Pierre Pedro Pero Peter
Radulfus Raoul
Reginaldus Rainaldus Raginaldus Rainaudus Regnaut Renaut
Richardus Ricardus
Robertus Rotbertus Rupertus Ruodbertus
Rodericus Rodrigo Ruy Roy
Sifridus Sigifridus
Stephanus Estienne Estiene Etienne Estevan
Theobaldus Tetbaldus Thibaut
Theodericus Teodoricus Dietricus Ditricus Dietrich Thierry
Ulricus Udalricus Odalricus Volricus Vodalricus Oudalricus Oadalricus
Vincentius Vicente Veçente
Willelmus Wilhelmus Guillermus Guillaume Guillén Wilhalmus
"""

OFFICES = """
abbas abbatis abbé abad
archidiaconus arcidiano arcediacre
archiepiscopus arcevesque arçobispo
armiger escuier escudero
canonicus chanoine canónigo
capellanus chapellain
cellerarius cellararius
civis civium burgensis bourgeois bourgois vezino
clericus clerc clérigo
comes comitis conte comte cuens conde comde graf
custos custodis
decanus doyen deán
dux ducis duc duque
episcopus evesque obispo antistes
imperator imperatoris emperador
iudex iudicis juyz juez
marchio marchionis
marscalcus mariscalcus marsalcus mareschal
miles militis chevalier cavallero
monachus moine monge
notarius notaire notario
papa pape servus-servorum-dei
plebanus parrochianus
prepositus prevost probst
presbiter presbiteri prestre sacerdos sacerdotis
prior prieur
regina royne reyna
rex regis rege roy rois rey
vicecomes vicecomitis viconte bizcomde
"""

# Forms of address, which anyone of rank or in orders may bear.
HONORIFICS = """
dominus domina domnus donnus dni dno d don donna doña messire monseigneur mons madame dame
damoiselle herre magister magistri maistre mestre maestre frater fratris fr frere fray frey
nobilis seigneur segneur sire sires señor
"""

# Too many bear these in one place for them to identify anyone.
STATUSES = """
armiger civis clericus diaconus famulus homo miles ministerialis monachus morador presbiter
serviens servus subdiaconus
"""

KINSHIP = """
filius filia filz fiz fil fille fijo fija fillo filla hijo hija
uxor uxoris coniunx coniugis relicta femme fame famme fenme muller mugier muger
maritus mari marido
pater patris genitor pere padre
mater matris genitrix genitricis mere madre
frater fratris germanus frere hermano ermano brueder
soror sororis sereur suer hermana
nepos nepotis neveu sobrino
"""

# The first of each line names the kind of body.
BODIES = """
church ecclesia eclesia aecclesia basilica eglise esglise esglize eglesia iglesia
monastery monasterium monastirium monesterio mon cenobium coenobium claustrum abbatia abbaye
monastery moustier prioratus prieuré goczhaus monachi moniales sanctimoniales
community conventus conventui couvent convent convant couvant congregatio congregationis
community fratres fratribus sororibus sorores religiosi religieux religieus
community domus casa familia canonici
chapter capitulum chapitre chapistre cabildo
chapel capella chapelle capellania chapellenie
hospital hospitale hospicium
order ordo ordinis ord orden ordre
see sedes sedis siege
court curia court cort consistorium
provostship prevosté prepositura
town communitas communitatis universitas universitatis commune conceio concejo
title titulus
"""

SAINTS = "s st ste b sanctus sancta sancti beatus beata saint sainte seint san sant santo santa"

PARTICLES = """
a ad al apud au aus aux bi d da de del dell dem der des du e el en enna et im in l la las le les
lez los sub super sur uf von y ze zu zuo
"""

# They describe a house or its patron, and tell none from another.
EPITHETS = """
ac atque apostolus christi confessor confessoris dei dicitur dictus diocesis domni dominus eius
eiusdem genitricis gloriosus iam ibidem martyr martyris matricis monseigneur noster nostri
parrochialis predictus que quod regularis scilicet situs suus videlicet virgo virginis vocatur
"""

# What the tagger marks as a landmark, though it has no name.
LANDMARKS = """
agua aqua bois bosque cuesta eau fluvius flumen fluminis fons fontem forest lacus mons montem
nemus nemoris piscina reguera ripa rivus rivulus riviere río silva stagnum vallis
"""


def equivalents(table: str, key: Callable[[str], str]) -> dict[str, str]:
    """From the key of each word to the first word of its line."""
    lines = [line.split() for line in table.splitlines()]
    return {key(word.replace("-", " ")): line[0] for line in lines for word in line}
