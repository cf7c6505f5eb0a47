/**
 * Given names that are known to be names. An entry is the spellings of one name, then after a colon
 * its short forms. Two listed names that share no entry are different names, however alike they look.
 */
const ENTRIES = `
aaron aron:ron; abigail:abby abbie gail; abraham ibrahim:abe bram; ada; adam; adelaide:addie adele ada heidi;
adrian; adriana adrienne; agnes:aggie nessie; ahmed ahmad; alan allan allen alain:al; albert alberto:al bert bertie;
alberta; alexander alexandre aleksandr alexandr alejandro alessandro:alex alec al sandy sasha xander lex;
alexandra alejandra alessandra:alex alexa sandra sandy sasha lexi; alfred alfredo:al alf alfie fred freddie;
ali; alice alicia:allie ali elsie; alison allison:ali allie ally; amanda:mandy; amelia emilia:millie mia amy;
amy aimee; anastasia:stacy nastya; andrea:andy andie; andrew andreas andres andre andrei:andy drew;
angel; angela angelina:angie; ann anne anna ana:annie nan nancy anya anita; annabel annabelle anabel:anna bella belle;
anthony antony antonio antoine anton:tony; antonia antoinette:toni; archibald:archie; arnold:arnie;
arthur arturo:art artie; augustus august augustine:gus; barbara:barb barbie babs; barry; beatrice beatrix:bea trixie;
benjamin:ben benny benji; benedict:ben; bernard bernhard:bernie barney; bernadette:bernie; bertram:bert bertie;
beverly beverley:bev; bradley:brad; brian bryan; briana brianna; bridget brigid:biddy bridie; bruce;
calvin:cal; cameron:cam; carl karl; carla karla; carol carole; caroline carolyn carolina:carrie carol caro lyn;
cassandra:cass cassie sandra; catherine katherine kathryn katharine catharine katarina ekaterina:kate katie kathy cathy kat kitty kay katy cate katya;
cecil; cecilia cecily:celia cissy; charles carlos:charlie charley chuck chas chaz; charlotte:charlie lottie lotte;
christian kristian:chris; christine christina kristina kristine:chris chrissy tina christy kristy;
christopher kristopher christoph:chris kit topher; claire clare clara; claude claudio; claudia; clifford:cliff; colin;
constance:connie; cornelius cornelis:con neil kees; cynthia:cindy; daniel:dan danny dani; daniela daniella danielle:dani;
david:dave davy davey; dean; deborah debra:deb debbie debby; denise; dennis denis:denny; diana diane:di;
dmitri dmitry dimitri:dima; dolores:lola; dominic dominick:dom; donald:don donnie; donna;
dorothy dorothea:dot dottie dolly dora thea; douglas:doug; edgar:ed eddie; edith:edie; edmund edmond:ed eddie ned ted;
edward eduardo eduard edouard:ed eddie eddy ted teddy ned; edwin:ed eddie; eleanor elinor:ellie nell nora ella;
elias elijah:eli; elizabeth elisabeth:liz lizzie lizzy beth betty betsy bess bessie eliza libby lisa elsie ellie elise;
ellen:nell nellie ellie; emil emile emilio; emily emilie:em emmy millie; emma:em emmy; emmanuel manuel:manny manu;
eric erik erich:rick; erica erika; ernest ernst ernesto:ernie; esther hester:essie hetty; eugene evgeny:gene; eva eve:evie; evan;
evelyn:evie eve; fernando ferdinand:nando; fernanda; florence:flo flossie florrie; frances francesca francisca:fran fanny frankie;
francis francisco francesco francois franz:frank frankie fran paco pancho; franklin:frank;
frederick frederic fredrick friedrich federico:fred freddie freddy fritz rick; gabriel:gabe gabi;
gabriela gabriella gabrielle:gabby gabi; gary; geoffrey jeffrey jeffery:geoff jeff; george georg jorge giorgio:georgie geordie;
georgia georgina:georgie gina; gerald gerard:gerry jerry; geraldine:gerry; gertrude:gertie trudy; gilbert:gil bert;
gillian jillian:gill jill; gordon:gordy; grace:gracie; gregory gregor:greg; gwendolyn:gwen wendy; hannah hanna;
harold:harry hal; harriet henrietta:hattie hetty etta; helen helena helene elena:nell nellie lena;
henry henri heinrich enrique hendrik:harry hank hal heinz henk; herbert:herb bert bertie; howard:howie; hugh hugo:hughie;
ian iain; ida; ignacio:nacho; irene irina; isaac:ike zac; isabel isabella isabelle isobel:bella belle izzy isa; ivan:vanya;
jacob jakob:jake; jacqueline:jackie jacqui; james jaime:jim jimmy jimmie jamie; jane jayne:janie jenny; janet:jan; janice:jan;
jason:jay; jean; jennifer:jen jenny jenn jennie; jeremy jeremiah jerome:jerry; jesse:jess; jessica:jess jessie; joan:joanie;
joanna joanne johanna:jo; joel; john jon johann johannes:jack johnny johnnie jock hans; jonathan jonathon:jon jonny;
joseph josef jose giuseppe:joe joey jo pepe sepp; josephine josefa:jo josie; joshua:josh; juan; juana; judith:judy jude;
julia julie:jules; julian julien:jules; juliana; julio julius; june; justin; justine; karen karin; kathleen:kathy kate katie kay;
kenneth:ken kenny; kevin:kev; kimberly kimberley:kim; laura:laurie; lauren:laurie; lawrence laurence lorenzo:larry laurie;
leonard leonardo:leo len lenny; leon; leona; leslie lesley:les; lillian lilian:lily lil; linda lynda:lindy lynn;
louis lewis luis luigi:lou louie; louise louisa luisa:lou lulu; lucas lukas luke; lucy lucia lucille lucinda:lu lulu;
madeleine madeline magdalena:maddie maddy magda lena; malcolm:mal; manuela; marcia marsha; mario; marion;
margaret margarita marguerite margarete:maggie meg peggy peggie peg marge margie madge greta rita daisy margot maisie;
mark marc marcus marco markus marcos; martha marta:marty mattie; martin martyn:marty; martina:tina;
mary maria marie:molly polly mae may mamie mia masha; matilda mathilda:tilly tilda mattie maud;
matthew mathew matthias mateo matteo:matt matty; maurice morris:mo morrie; maximilian maxwell maxim:max; megan meghan:meg;
melanie:mel; melissa:mel missy; melvin:mel; michael miguel mikhail michel:mike mick mickey mikey micky misha;
michaela; michelle michele:shelly; mildred:millie; mitchell:mitch; mohammed muhammad mohamed mohammad muhammed mehmet:mo mohd mhd md;
natalie natalia:nat natasha; nathan nathaniel:nate nat; neil neal; nicholas nicolas nikolai nikolaus:nick nicky nico klaus;
nicole nicola:nicky nikki; norman:norm; norma; oliver olivier:ollie; olivia:liv livvy; oscar oskar; pamela:pam;
patricia:pat patty patti patsy trish tricia trisha; patrick:pat paddy rick; paul pablo paolo pavel:paulie; paula pauline;
penelope:penny; percival:percy; peter pedro pierre pietro pieter piotr:pete piet; petra; philip phillip philippe felipe:phil pip;
philippa:pippa; priscilla:cilla; rachel rachael:rae; ralph; randall randolph:randy; raphael rafael:rafa; raymond ramon:ray;
rebecca rebekah:becky becca; reginald:reg reggie; richard ricardo:rick ricky dick rich richie dickie;
robert roberto:bob bobby rob robbie robin bert bertie; roberta:bobbie; roderick rodney:rod roddy; roger; ronald:ron ronnie;
rose rosa:rosie; rosemary:rose rosie; rudolph rudolf:rudy rudi; russell:russ; ruth:ruthie; ryan; samantha:sam sammy;
samuel:sam sammy; sarah sara:sally sadie; sean shaun shawn; sebastian:seb bastian; sergei sergey sergio serge; sidney sydney:sid syd;
simon; simone simona; solomon:sol; sophia sophie sofia:sonia; stanley:stan; stephanie stefanie:steph steffi;
stephen steven stefan stephan esteban:steve stevie; stuart stewart:stu; susan suzanne susanne susanna susannah:sue susie suzy suzie;
sylvia silvia; tamara:tammy; terence terrence:terry; theodore theodor:ted teddy theo; theresa teresa therese:terry tess tessa;
thomas tomas:tom tommy thos; timothy:tim timmy; tobias:toby; valerie valeria:val; veronica:ronnie vera; victor viktor:vic;
victoria viktoria:vicky vicki tori vic; vincent vincenzo:vince vinny; virginia:ginny; vladimir:vlad volodya; walter:walt wally;
wesley:wes; wilfred wilfrid:wilf fred; william wilhelm guillermo willem guillaume:bill billy will willy willie liam wm wim;
winifred:winnie freda; yusuf youssef yousef; zachary zachariah:zach zack zac`;

export interface KnownName {
  /** The entries in which it is a spelling of the name itself. */
  spells: number[];
  /** The entries in which it is a spelling or a short form. */
  standsFor: number[];
}

export const KNOWN_NAMES = new Map<string, KnownName>();
/** The first spelling of each entry. */
export const HEAD_NAMES: string[] = [];
/** The first letters of all the names in each entry. */
export const INITIALS: string[] = [];

for (const [entry, text] of ENTRIES.split(";").entries()) {
  const [spellings, shortForms = []] = text.split(":").map((names) => names.trim().split(" "));
  HEAD_NAMES.push(spellings[0]);
  INITIALS.push([...spellings, ...shortForms].map((name) => name[0]).join(""));
  for (const name of [...spellings, ...shortForms]) {
    const known = KNOWN_NAMES.get(name) ?? { spells: [], standsFor: [] };
    if (spellings.includes(name)) known.spells.push(entry);
    known.standsFor.push(entry);
    KNOWN_NAMES.set(name, known);
  }
}
