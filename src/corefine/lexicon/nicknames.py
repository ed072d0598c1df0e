"""Familiar forms of English given names that are not simply their first three letters or more."""

_FORMS = """
abraham abe; alan al; albert al bert bertie; alfred al; alexander sandy alec; andrew andy drew; ann annie;
anne ann annie nancy nan; anthony tony; archibald archie; barbara babs; benjamin benny; bernard bernie;
caroline carrie; catherine kate kitty katie cathy; charles charlie charley chuck; charlotte lottie;
christopher kit; daniel danny; david dave davy; deborah debbie; dorothy dolly dot dottie; edmund ed; edward
ed ted teddy ned eddie; eleanor nell nellie nora; elizabeth liz lizzy lizzie beth betty betsy bess bessie;
frances fanny; francis frank; frederick freddy freddie; george georgie; gerald jerry; harold harry hal;
harriet hattie; helen nell nellie; henry harry hal hank; isabella bella; jacob jake; james jim jimmy jamie;
jennifer jenny; joanna jo; joanne jo; john jack johnny; joseph joe joey; josephine josie jo; katherine kate
kitty katie kathy; laurence laurie larry; lawrence larry; margaret meg maggie peggy madge; martha patty;
mary molly polly; matilda tilly; michael mike mick mickey; nicholas nick; oliver ollie; patricia patty
trish; rebecca becky; richard dick rick ricky; robert rob bob bobby robbie; ronald ronnie; samuel sammy;
sarah sally; stephen steve; steven steve; susan sue susie; theodore ted teddy; thomas tom tommy; victoria
vicky; virginia ginny; william bill billy willie
"""
_FULL_NAMES: dict[str, set[str]] = {}
for _full, *_shorts in map(str.split, _FORMS.split(";")):
    for _short in _shorts:
        _FULL_NAMES.setdefault(_short, set()).add(_full)


def full_names(nickname: str) -> set[str]:
    """In lower case."""
    return _FULL_NAMES.get(nickname, set())
