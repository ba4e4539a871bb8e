"""The words that invented résumés are made of."""


def items(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(";") if item.strip()]


def words(text: str) -> list[str]:
    return text.split()


GIVEN = words(
    """Aaliyah Adrian Akira Amara Andrés Anika Bartosz Beatriz Callum Carmen Chidi Claire Daniel
    Deepak Dmitri Elena Emeka Emily Farah Félix Giulia Grace Hamid Hye-jin Ingrid Isaac Jamal James
    Jennifer João Kaito Keisha Lars Laura Luis Maeve Mark Mateo Mei Michael Nadia Neha Noah Olga
    Omar Paige Rahul Robert Rosa Sanjay Sarah Siobhan Søren Tamar Thandi Victor Xavier Zoë"""
)
FAMILY = words(
    """Adeyemi Alvarez Andersson Baker Banerjee Brooks Carter Castellanos Chen Cook Dubois Eriksen
    Fischer Foster García Gupta Haddad Hall Ivanova Johnson Kaplan Kim Kowalczyk Lee MacLeod Mason
    McBride Mensah Miller Moreau Müller Nakamura Nguyen Novak O'Connell Okoye Park Patel Porter
    Reyes Rossi Santos Silva Singh Smith Taylor Thompson Tran Walker Washington Williams Yilmaz"""
)
ONSETS = words("b br c ch d dr f g gl h j k l m n p pr qu r s sh st t tr v w z")
VOWELS = words("a e i o u a e i o ai ea ou")
CODAS = words("n l r s x m th nd rk ck ley ton ford wood tech ly ia o a er ix")

TOWNS = items(
    """Albany; Ann Arbor; Asheville; Boise; Boulder; Buffalo; Cedar Rapids; Des Moines; El Paso;
    Fort Worth; Fresno; Grand Rapids; Hartford; Jersey City; Kansas City; Las Vegas; Lincoln; Little
    Rock; Long Beach; Los Angeles; Memphis; Mountain View; New York; New York City; Oakland; Omaha;
    Palo Alto; Raleigh; Reno; Richmond; Salem; Salt Lake City; San Antonio; San Diego; San
    Francisco; Santa Fe; Savannah; Spokane; Springfield; St. Louis; St. Paul; Tulsa; Washington;
    Winston-Salem; Aberdeen; Brighton; Cape Town; Cologne; Cork; Halifax; Hong Kong; Kraków; Lyon;
    Milton Keynes; Newcastle upon Tyne; Perth; Porto; Reading; São Paulo; Tel Aviv; Utrecht;
    Wellington"""
)
REGIONS = items(
    """New York; New Jersey; North Carolina; South Dakota; New Mexico; West Yorkshire; Kent; British
    Columbia; United Kingdom; United States; South Africa; New Zealand; Karnataka; D.C.; U.S.A."""
)
SCENERY = words(
    """Apex Atlas Bay Beacon Blue Bright Canyon Cedar Central Citizens City Coastal Crown Eagle East
    Evergreen First Frontier Global Golden Great Green Harbor Heritage Highland Horizon Iron Lake
    Liberty Metro Mountain National New North Oak Pacific Peak Pioneer Premier Red River Royal
    Silver South Star State Stone Summit Sun Union United Valley West White Willow"""
)
TRADES = items(
    """Analytics; Apparel; Auto Parts; Automotive; Aviation; Books; Builders; Cleaning; Coffee;
    Communications; Construction; Day Care; Dental; Design; Digital; Electronics; Engineering;
    Entertainment; Express; Family Practice; Financial; Fitness; Furniture; Home Care; Hospitality;
    Kitchen; Landscaping; Law Office; Logistics; Manufacturing; Marketing; Mining; Outfitters;
    Pizza; Plumbing & Heating; Public Schools; Publishing; School District; Security; Software;
    Staffing; Steel; Telecom; Transport; Wireless; AI; Cloud; Sports; Medical Group; High School"""
)
FIRMS = items(
    "Inc.; Inc; LLC; Ltd; Ltd.; LLP; Corp.; Corporation; Co.; Company; GmbH; plc; Pty Ltd"
)
# What stands in a résumé that was made anonymous, or in a form that was left unfilled.
WITHHELD_EMPLOYERS = items("Company Name; Confidential; Employer Name; Organization Name; Company")
WITHHELD_PLACES = items("City, State; City, Country; City; Location; City, ST")
# What stands for each field in a form that was not filled in.
BLANKS = {
    "t": items("Job Title; Position; Role; Position Title; Your Title; Title; Your Role"),
    "e": items("Company Name; Company; Employer; Organization; Company ABC; Some Company"),
    "l": items("City, State; City, Country; City; Location; Town; Place; Somewhere"),
    "d": items("20XX; Month 20XX; Month Year; MM/YYYY; YYYY; Year; Date; Jan 20XX; Mon YYYY"),
    "g": items("Degree; Degree Name; Qualification; Your Degree; Degree Title"),
    "m": items("GPA; Grade; Result; Mark; Honors; Classification"),
    "s": items("University Name; School; Institution; University; College; Your University"),
}
LOREM = words(
    """lorem ipsum dolor sit amet consectetur adipiscing elit sed do eiusmod tempor ut labore et
    dolore magna aliqua enim ad minim veniam quis nostrud nisi duis aute in velit esse nulla"""
)
PROMPTS = items(
    """Describe what you did; List your results; Duty; Responsibility; Accomplishment; Details;
    Task; Short description; Bullet point; Say something about"""
)
ICONS = words("@ # $ % * + ! § ¯ ° ± ½ Ó Ð ï Æ ö ‡ „ a f g h m q r z B H K Q R T 7 9")
EMPLOYED_AT = items(
    """I joined {} to look after {thing}.; At {} I {verb} {thing}.; At {}, I {verb} {thing}.; I
    worked for {}, where I {verb} {thing}.; Worked at {} on {thing}.; Hired by {} for {thing}.; I
    was employed by {} and {verb} {thing}.; I spent two years at {}, and {verb} {thing}.; Joined {}
    and {verb} {thing}.; My work was for {}, mostly on {thing}.; While with {}, I {verb} {thing}.; I
    {verb} {thing} at {}.; I moved to {} and {verb} {thing}."""
)
# What parts a long list of jobs.
GROUPS = items(
    """Industry; Academia; Teaching; Research; Full-time; Part-time; Freelance; Internships; Other;
    Earlier Roles; Consulting; Student Jobs; Clinical; Management; Private Sector; Abroad"""
)
NO_PLACES = items("Remote; Nationwide; On Site; Various; Multiple Locations; Home Office; Overseas")
TERMS = items("Full-time; Part-time; Contract; Internship; Freelance; Permanent; Hybrid")
HONOURS = items(
    """cum laude; summa cum laude; magna cum laude; with Honours; with Distinction; (Honors); (2:1);
    (in progress); (GPA 3.8); First Class"""
)
MARKS = items("Merit; Distinction; Pass; First Class; Upper Second; Excellent; sehr gut; Notable")
MAJORS = items(
    """Major in; Major:; Majored in; Majoring in; Concentration in; Specialisation in; Specializing
    in; Focus on; Emphasis in; Field of study:"""
)

TOPICS = items(
    """accounts payable; accounts receivable; acquisitions; after-school programs; asset management;
    auditing; aviation safety; banquets; benefits; billing; branch operations; budgeting; business
    development; call center; case management; cash handling; catering; child care; classroom
    management; cloud infrastructure; coaching; collections; community outreach; conflict
    resolution; contracts; corporate communications; cost control; curriculum; customer service;
    customer success; data entry; data science; digital media; distribution; documentation; early
    childhood; employee relations; environmental health; fashion; field service; financial planning;
    fleet maintenance; food and beverage; front desk; fundraising; general ledger; graphic design;
    guest services; help desk; human resources; information systems; information technology;
    internal audit; inventory; investor relations; labor relations; language arts; leadership;
    learning and development; lending; loss prevention; machine learning; market research;
    materials; merchandising; mortgage; negotiation; onboarding; patient care; personal training;
    physical therapy; planning; policy; preventive maintenance; pricing; problem solving; process
    improvement; project management; property; public relations; public speaking; quality assurance;
    real estate; records; recruiting; regulatory affairs; reporting; research; risk; scheduling;
    shipping and receiving; social media; special education; special projects; strategy; supply
    chain; talent acquisition; tax; teamwork; technical support; time management; training;
    transportation; treasury; troubleshooting; vendor management; web design; welding; youth
    services"""
)
TOOLS = items(
    """Adobe Photoshop; ADP; Angular; Ansible; Azure; C; C#; CAD; Canva; Cisco IOS; CNC; CPR; CRM;
    CSS; ERP; Google Analytics; HIPAA; HTML; HVAC; Illustrator; ISO 9001; Java; JavaScript; Jira;
    Kotlin; Lean; Linux; MATLAB; Microsoft Office; MongoDB; MS Word; MySQL; Node.js; Oracle; OSHA;
    Outlook; PeopleSoft; PLC; POS; PowerPoint; PyTorch; QuickBooks; R; Revit; Rust; Scrum; SEO;
    SharePoint; Six Sigma; SolidWorks; Spark; SPSS; Swift; Tableau; TypeScript; Vue; Windows Server
    2012; WordPress; Workday; Office 2010"""
)
SKILL_GROUPS = items(
    """Languages; Programming; Frameworks; Tools; Software; Databases; Platforms; Technologies;
    Leadership; Cloud; Operating Systems; Other; Methods; Certifications; Soft skills; Technical"""
)
QUALITIES = items(
    """adaptable; creative; dedicated; dependable; detail-oriented; energetic; experienced;
    friendly; hard-working; motivated; organized; proactive; resourceful; results-driven; seasoned;
    skilled; strong; versatile; excellent"""
)
# Each verb in the past and in the present.
VERBS = [
    pair.split("/")
    for pair in words(
        """achieved/achieve administered/administer advised/advise analyzed/analyze answered/answer
        assisted/assist automated/automate built/build collaborated/collaborate completed/complete
        conducted/conduct coordinated/coordinate created/create delivered/deliver designed/design
        developed/develop directed/direct drafted/draft drove/drive ensured/ensure
        evaluated/evaluate greeted/greet grew/grow handled/handle implemented/implement
        improved/improve increased/increase inspected/inspect installed/install launched/launch
        led/lead maintained/maintain managed/manage monitored/monitor negotiated/negotiate
        operated/operate oversaw/oversee performed/perform planned/plan prepared/prepare
        processed/process provided/provide ran/run reduced/reduce repaired/repair resolved/resolve
        reviewed/review served/serve sold/sell supervised/supervise supported/support taught/teach
        tested/test tracked/track trained/train worked/work wrote/write"""
    )
]
THINGS = words(
    """accounts applications audits budgets calls campaigns cases claims classes clients complaints
    contracts customers dashboards deadlines deliveries departments documents drawings employees
    equipment events experience files forecasts goals guests inspections invoices issues lessons
    machines meals meetings members models orders partners patients payments plans policies
    procedures products programs projects proposals records repairs reports requests results sales
    samples schedules services shipments sites skills staff standards students suppliers supplies
    systems teams tests tools vehicles vendors volunteers work workshops"""
)
ADJECTIVES = words(
    """all annual complex daily existing external federal high-volume incoming internal key large
    local monthly multiple national new quarterly several small technical the various weekly"""
)
TAILS = items(
    """in a fast-paced environment; as needed; on time and under budget; in line with company
    policy; across three locations; from start to finish; with little supervision; for the whole
    region; to the highest standard; during peak season; ahead of schedule; which saved two days a
    month"""
)

DEGREES = items(
    """Bachelor of Science; Bachelor of Arts; Master of Science; Master of Arts; Bachelor of Fine
    Arts; Bachelor of Engineering; Master of Education; Bachelor of Business Administration;
    Associate of Arts; Associate of Science; Associate Degree; Bachelor's Degree; Master's Degree;
    Bachelors; Masters; Doctor of Philosophy; B.S.; B.A.; M.S.; M.A.; BS; BA; MS; MA; BSc; MSc;
    B.Sc; BSc (Hons); BEng; B.E.; M.Tech; BBA; MBA; M.B.A.; Ph.D.; PhD; A.A.S.; MFA; M.Ed.;
    Certificate; Advanced Diploma; Postgraduate Diploma; HND; NVQ Level 3; Graduate Certificate;
    Bachelor of Applied Science; Master of Fine Arts; Bachelor of Commerce; Master of Engineering;
    Associate of Applied Arts; Doctor of Science"""
)
WHOLE_DEGREES = items(
    """High School Diploma; High School; Secondary School; GED;
    Master of Business Administration; Master of Public Health; Juris
    Doctor; Doctor of Medicine; Bachelor of Laws; Bachelor of Architecture; Master of Social Work; A
    Levels; GCSEs; MBA; International Baccalaureate; Carpentry Apprenticeship; Abitur"""
)
SUBJECTS = items(
    """Accounting; Anthropology; Applied Mathematics; Biology; Business Administration; Business
    Management; Chemistry; Communication Studies; Computer Science; Criminal Justice; Electrical
    Engineering; Elementary Education; English; Environmental Science; Finance; History; Hospitality
    Management; Information Technology; International Relations; Journalism; Liberal Arts;
    Marketing; Mechanical Engineering; Music; Nursing; Philosophy; Physics; Political Science;
    Psychology; Public Health; Sociology; Software Engineering; Economics and Finance;
    Human-Computer Interaction"""
)
SCHOOLS = items(
    """University of {}; {} University; {} State University; {} College; {} Community College; {}
    Institute of Technology; {} High School; {} Technical College; {} Academy; {} School of
    Management; The University of {}; Technical University of {}; {} Polytechnic; Universidad de
    {}"""
)
TONGUES = words(
    "English Spanish French German Mandarin Hindi Arabic Italian Tagalog Swahili Turkish Korean"
)
FLUENCY = items("native; fluent; basic; intermediate; conversational; C1; B2; working proficiency")
PASTIMES = items(
    """baking; basketball; camping; chess; choir; cooking; cycling; film; gardening; golf; hiking;
    knitting; live music; photography; playing guitar; reading; rock climbing; running; soccer;
    spending time with family; travel; woodworking; yoga"""
)
PRIZES = items(
    """Employee of the Month; Dean's List; Award for Excellence; Top Performer; First Place; Merit
    Scholarship; Rookie of the Year; Finalist; 2nd Place; Winner; Runner-up; Gold Medal;
    Best Paper Award; Commendation Medal; Service Award"""
)
GADGETS = words(
    "App Tracker Dashboard Bot Engine Website Platform Analyzer Game System Redesign API"
)

SUBHEADINGS = items(
    """Key Achievements; Responsibilities; Highlights; Projects; Accomplishments; Duties; Training;
    Leadership; Selected Results; Key Contributions; Clients; Skills; Technologies;
    Achievements; Overview; Core Skills; Key Projects; Awards; Tech Stack; About; Tools;
    Technical Skills; Profile; Key Responsibilities; Skills Used"""
)

# For each section: the usual headings, then rarer ones, some of them in no word list.
HEADINGS = {
    "summary": (
        "Summary; Professional Summary; Profile; Objective; About Me; Career Objective",
        """Executive Summary; Personal Profile; Career Overview; Overview; Introduction; Who I Am;
        Career Goal; Professional Profile; Bio; Mission; Career Focus; In Brief""",
    ),
    "experience": (
        "Experience; Work Experience; Professional Experience; Work History; Employment History",
        """Employment; Career History; Relevant Experience; Professional Background; Positions Held;
        Where I Have Worked; Work; Career; Research Experience; Nursing Experience; Sales
        Experience; Military Service; Additional Experience; Internships; Academic Appointments;
        Roles""",
    ),
    "education": (
        "Education; Education; Education and Training; Educational Background",
        """Academic Background; Education & Certifications; Academics; Studies; Academic History;
        Education & Qualifications; Where I Studied; Training; Educational Details""",
    ),
    "skills": (
        "Skills; Skills; Technical Skills; Core Competencies; Highlights; Qualifications",
        """Key Skills; Skills & Tools; Expertise; Technologies; Tech Stack; Skills and Abilities;
        Core Strengths; What I Do; Tools; Software; Communication Skills; Skills & Interests;
        Programming Languages; Proficiencies; Skills Summary; Equipment""",
    ),
    "accomplishments": (
        "Accomplishments; Awards; Achievements; Honors and Awards",
        "Key Achievements; Honours; Recognition; Career Highlights; Scholarships; Proudest Moments",
    ),
    "activities": (
        "Volunteer Experience; Activities; Affiliations; Memberships; Volunteering",
        """Community Involvement; Leadership; Extracurricular Activities; Professional Associations;
        Leadership & Activities; Giving Back; Volunteer Work; Community; Service; Committees;
        Community Service; Organizations""",
    ),
    "certifications": (
        "Certifications; Certificates; Licenses; Licenses and Certifications",
        "Courses; Professional Development; Credentials; Certification; Training & Certificates",
    ),
    "languages": ("Languages", "Language Skills; Foreign Languages; Spoken Languages"),
    "interests": ("Interests; Hobbies; Hobbies and Interests", "Personal Interests; Outside Work"),
    "projects": (
        "Projects; Personal Projects; Selected Projects",
        "Academic Projects; Open Source; Portfolio; Project Experience; Things I Made",
    ),
    "publications": (
        "Publications; Selected Publications",
        "Papers; Journal Articles; Research Publications; Conference Papers; Writing",
    ),
    "contact": (
        "Contact; Contact Information; Personal Details",
        "Details; Get in Touch; Links; Social; Online; Info; Find Me Online; Personal",
    ),
    "other": (
        "References; Additional Information; Presentations",
        "Referees; Patents; Invited Talks; Other; Miscellaneous; Talks; Availability; "
        "Security Clearance; Press; Thesis; Conferences; My Philosophy; Extra",
    ),
}

# What stands above the name on a template that was filled in, or on a formal résumé.
TITLES = items(
    """Curriculum Vitae; Résumé; RESUME; CV; Sample Resume; Functional Resume Sample; Professional
    CV Template; Student Resume Example; Combination Resume Format; Modern Resume Template; Example
    CV; Graduate CV Example; Executive Resume; Lebenslauf; Currículum Vitae; Confidential"""
)
LONG_DEGREES = items(
    """Bachelor of Science - BS; Bachelor of Arts - BA; Master of Science - MS; Bachelor's degree;
    Master's degree; Bachelor's Degree; Bachelor of Science (BS); Bachelor of Science (B.S.); Master
    of Business Administration - MBA; Master of Business Administration (M.B.A.); Doctor of
    Philosophy - PhD; Doctor of Philosophy (Ph.D.); Bachelor of Technology - BTech; Bachelor of
    Engineering (B.E.); Associate's degree; Engineer's degree; Master of Arts (M.A.); Nanodegree;
    Bachelor of Commerce (B.Com.); Postgraduate Degree; Exchange Semester; Study Abroad; Minor;
    Executive Education; Diploma of Education; Bachelor of Applied Science - BASc"""
)
MODERN_TITLES = items(
    """Software Engineer; Senior Software Engineer; Software Developer; Founder; Co-Founder; CEO;
    Founder & CEO; Cofounder and COO; Chief Technology Officer; Product Manager; Product Owner; Data
    Scientist; Data Analyst; Machine Learning Engineer; Research Assistant; Teaching Assistant;
    Software Engineering Intern; Intern; Summer Analyst; Board Member; Member of Technical Staff;
    Tech Lead; Scrum Master; Full Stack Developer; Frontend Developer; UX/UI Designer; Owner;
    Partner; Advisor; Angel Investor; PhD Candidate; Postdoctoral Researcher; Working Student;
    Freelancer; SDE II; SRE; DevOps Engineer; Account Executive; Consultant; Volunteer; Mentor;
    Various roles; Customer Success; Growth; Engineering; Internship; Open Source Contributor"""
)
