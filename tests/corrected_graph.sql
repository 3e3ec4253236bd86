-- A graph that kgbuild 0.1.0 ingested and corrected, dumped by `dump_schema.statements`.
PRAGMA application_id = 1262961201;
PRAGMA user_version = 1;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO _sqlite_migrations ("id", "migration_set", "name", "applied_at") VALUES (1, 'kgbuild', 'create_schema', '2027-01-04 18:16:20.797493+00:00');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE TABLE source_rows (
    source_path TEXT PRIMARY KEY,
    paper_id TEXT,
    format TEXT,
    reader TEXT,
    status TEXT NOT NULL CHECK (status IN ('ok', 'failed', 'skipped')),
    error TEXT,
    sha256 TEXT,
    stamp TEXT,            -- sizes and modification times, to skip a file without reading it
    read_version TEXT,
    model_version TEXT
);
INSERT INTO source_rows ("source_path", "paper_id", "format", "reader", "status", "error", "sha256", "stamp", "read_version", "model_version") VALUES ('/papers/ash.tex', 'sha:ebecdad4778e8f27', 'latex', 'latex', 'ok', NULL, 'ebecdad4778e8f27a3c5a9f51c920f59551149a1fa70192b5b19752c56b4f0eb', 'b77b5272c783036beb35152293cb6dc825c5e1b8ab782ba0ccd3f4937cf4c6f6', '3', '2-ac1043b40f67');
CREATE INDEX source_rows_paper ON source_rows (paper_id);
CREATE INDEX source_rows_sha256 ON source_rows (sha256);
CREATE INDEX source_rows_problems ON source_rows (status) WHERE status != 'ok';
CREATE TABLE copies (
    source_path TEXT PRIMARY KEY,
    paper_id TEXT,
    sha256 TEXT NOT NULL,
    arxiv_id TEXT,
    doi TEXT,
    title_key TEXT,
    profile BLOB NOT NULL,
    linked BLOB NOT NULL,
    extraction BLOB NOT NULL,
    document BLOB NOT NULL
);
INSERT INTO copies ("source_path", "paper_id", "sha256", "arxiv_id", "doi", "title_key", "profile", "linked", "extraction", "document") VALUES ('/papers/ash.tex', 'sha:ebecdad4778e8f27', 'ebecdad4778e8f27a3c5a9f51c920f59551149a1fa70192b5b19752c56b4f0eb', NULL, NULL, 'ashnetafictionaltaggerandforecaster', X'780135CD4D68D3601CC7F18130DF0EEA2E6522122683552F4D97AC8B30B7AA0CF1309CB88382B4FF244F9AB03619799EEE054154144591EAD917A8DA17C7908A1765A271938DEDF03BE82EC5892F9D1765552F2A5EB40CBD7FBF7CAE16B94D51B5ABDAC7746698642AB15837EBB6A231EA3454D22C5536B468C452355595654523D9A25844D6A2BAAACB5A4C8D1A6A97AE5811A6172DCFCF9028A449B0F18270449A55C3716E0F30B1578A4BFD8E211CCFA5B4748C5229E64BE49A52BFE73383B860FEFDB52131CC26AABB88DB2E1364FD3FC4DAD0E81BC2BFBC4459617B3EBF5E8A9B2435947B138CFCA04CFEB8339A70CCA034CA7CDEF082BBA6E704A511DB27CEF872530B36952B5FB1B92DAFA163F8F514767FF8F6023D3F373E45BC77CF0ABC1B0706C0DF792DC86E092E6162AEDE8A5CA53689CA52F3593C5E9750F0EC76E61382970B8F30B3F3C4223EAE773F63A579FA4FC9CD66F486BADC14C2B62FE7B622B4EFF00CDA3774F441299C9C42AFFD248CB8B97A1047F62FAC62F0547E07066FB6CA38DE53CF831FCDCDE1CC50A7850BDBDB6BB8F866FE012EBFFAD5862BA1F3BF716B6928893BD7941C1E9EFE5EC7FC58F910DECF4E275163E1B7F8911C793E69134F08D2D38CCF16D3CC4D097BEC2FE6A2DEBA', X'7801ED9A4F6CDB541CC7B3955D7640429AB8215970492512C5499B2C07682B9432C15ACA563A4D420A2FF64B6CE2D8C176DAB548BB3081260E030971468DF38742BB4930762960A588CB3469376043B01E0607D8D4099884B8F0FC6CA776ED2DA9E3A469D79CF2EC97F7FC7BBF8F7EF97EFDDE3BB559284AACC05F1A3A9A882792344DD2808A47215513A154E264E9E7C013EFA3EF8066F9DC2F81A72AB3802BC1ABA333ABC17F1A175EAF15459697215D4946C2C9A1AA54D47AAA9FCA40CAA7657846563FA7016A4019B7965E10268F1F0F452391D86705288B2C852F2F8E935A931168DCAC9E86739350AEEA97CC9654CAA061D48A54E4585991A124D7505B464FA5568B40040549BDC4B039068A69564A67D02D28AED5593E0B4511D21F2C0BD92CBACA534C0188F986220A1CACBE5512D0B32F09737C9A62004FC1AB23E716D65F5C39F2761D643820A37569542816F551EB32BA02D32CBD28936551983B50A604EE007A044AEBA5D6258896018DA02AE861E44039239C51958CC0D18D15D4B154E0D30C5A19B4D61F6AD1A2019A6D2340455BB3738A3C5F84F86B390FE7BFE24101D26864569E172125E478569B4DD12E7F33A9DD2352F8267162F32E119C4C9D18AC16E728F4B4AB7884903E44C83246888762CDC88D3EABD9D226AE5102CF7191189EE94B9C3542CB1A114CF1398E951873FC25DC116754CB17CAA83E98D1D0C65ACC92781814B7F150AA91DACDAE28F55AD7EA3C9CE3A18CBB9B79D7E350ABCEFC3BD35DE5583E0FE9B5BAB6D6E83B6C68CF9765D1126AB9BDFBB8BA51B8F7AE1BCEB1610473F07E136732198E923EE1FC0AC85B70365ACE707614E783FEE1AC07B88F33C25900F926CE46DE7B83F3CCEF2B4716D68F35714E92E178D4279CC759D182B3D1EA339C07FCC3590F701F67847396159B381B79EF11CEF7B3DAC78AF3D1619F704E71050BCE46ABCF707ECC3F9CF500F771463843AED0C4D9C87B6F703EF54C4CFB6CE21C0D0FFB84F3F298C4209C89A05012A5415342EB175D2454C79AA38CB4B34D3F6F04F0A7A57E3ED42ED26BADF4B33DE47DB211D940629A641BB9EF88EC359B8C5E5FBE16BE133DED22A3476E9CFDF7E6D3D76F37C98E8487C896AEB0929A9E66B003340D6179E2646A9B8E506D8D7263FB6EF0A3D66E30DA991BC4A1B669072FCB6C014A5064A1941590970392667FB15BBA328D6E1127F13D627CF3A6E1B8AE68BF0CE93F0D597E6B7A3EA703FC021968864CC60BE81D003B0B4416C8509F09678B0826E383C484E5A6D5DBB9D9C07241D207D022B67646DECFBB11747AFE460B1378E7DEF3239F044AAEF45EBFFDC6D8F9848DDE642B99E146EFD82EA4F7A0977719E50914EAA3412F30E91DDB517AFF7BEDC9A50BD7DCE8FD51FFE7B5D01B4BB454156EF4DA6BAFFDEFF5618AA2F312EC454DE0FADBF6EB0B879A70D45F7BBC6E72E2112AC3ED0A8976CAB05D44DC5AC8FC4607E26E20FF743EF1F2F7B50D2BC8491FCAB03DB1FD0C723BA5D805E42DA5D81EEF1E04793B15B98B201FFEF5BBBFFE9C72017974E6BDC3CF15CB3F3441467B24A45F2F955BEF91B4518ED5AE28E258678A787F7FA4F3FD11673D5E6B218BEF3EAB4C7C7DF6B21BC6AFDEC2CAC2C4584990E196BAE2013B7D4B29B4ED949B27822F0DFAEFEFBA4D733B65D9B1DB678DB84DA1DC1FBB7E960C1A6EAD8DBDBE3AC4F90DBD89ADA225F62E1A3ED520BBE1BEEBA7ABE240C085EC91BFED925921C351AF6457A690E985BB0FEA012FB6CF0876EFF35C41C71B28DDF8E931F725C7A31263ABD0951819F15CA22F4E835C0E1D2C00043ADB20F0F4EE43FA9017A41D61EF7DB82F02F446504B7148C629C7357BEB3AF427F0A7061C3B2811AF957BEBE923E385B971FAC868D936043B57D65E5E746059DDF68B0E871071C86A3D32375FD81F02A487C78EBCBBC30E64F514612BDA4A7CC873CDB6082D5BB9EE7F94FDD5D4FD8E748F35B577AC3BD0D47FE0CADCDCDC562261CF47355C3475FF13ED9BA0DE93306F5F50EF04C4A30BC76CB5B93214ED92A0EE7F9EBBA0A6F724D9FEA8E9AED35ED10E844B1F3B77DC1F3CB3A3EF6A96C5A7DE01878D830878DA3C530045EC22BE1D377B10D84E8A04EAD33C970045D355E843630DDA83F3EE5B66F37F1F4F9FC03C54E13848FFD0BF7FE76F2BF808065E4F7D9BD65CB5FF01CD29A5F6', X'78016B5E919B9A5792999F573C6D0A03B720C31406313DA6290CC65ECC531822E280DCA41C96290C8565AC2B40CA4A325381EA96E5A69664E4A74C5CE6589CE1975A72DAFE952E5F188BC4E4C37099FD6E99C920431373144212D3D3538B1412F35214DCF28B5293138B4B528B4EDB4FA97AE8BE4EA4FAD094252589C5D91377E425E6A6A62880EDA854002ACB4FCF03DA969F77DAFEDEF2F77337E9F21D86AADC5E92999BAA509C5A04748A421AD4C4CCBCF4D3F647131C3BCDBD8F1F9AB23C251168686AC9C455CEF97E3E3EBA460606C6A7ED1FA581C16184F452D790900CC3D3F6973EAEFCFD3CA7FBF0CAA2D49C4470584C0000585C7764', X'78018D55CB6ED340146DFAF801BE6096ED02CB76D2167717956401A420B512628526F6251ED5B1AD9949D3B2A415FB2236482C20B19300426C5920367C00EB4A7C0CE3EBF1A3B48AD845C7E73EE69C7B6F2E52C96400575B6DE11F80DC236DD265AE6451480372440703E084861EE9461C5C2A24F0391D493FE2E272DEF62851610B011820DE9CCF7DA01E0B078B765F484E5D9948389557E3A740621EC591802C40D5212F224E423A048F40A83A38232A7D34085956190B4A36042280331019198BABCC0651B9E08406232ACB642A643F3A78F4E8AE6D9A4D8CEE1C1DF996911CB3D05B50DDCBABA2BB2F9DD358251EAACA021BFC3093B41F8078FB7A813F9E336F22ADD4852010EFCF9132EB817AB537E5D17865EA46C14A0E4FBA56093534F3198CD50B33B85163A68E6938AD122DC88FE9B126AFD6C99663D89819D182DC655C93D7EA64C73276EC2C33A205B9130C3579FD1FF2BDED8C8CA8267FD5AE6C46232EB6B2AF1B1873816F4F1DDBD8C618441B493F0ABC5FB37034EC03FF68CD5D1A67B6FDEC5A4439217DA8BB214148E5A334523E52125F36E67A5C1A75B1ED5CEC774BC59EF60E3B596F6880EE7CDA6B57D8EA72074CA365DD7020CD50274B8B6EE9143705C9EDD1829846731705C9EDC905A9BE39980FBFAD5E17CB2EC4BADAEB8D02C94E2867D920D7265C6D82509F44A6258E311933E913B572ECA5829C9DE54A367325FFACDC59AAE52D83FBB913021F9C91CD073801A8B296237DC2990BA5F66B79EAF43EC4D22FD1F51CFD8657C32354B9EE4661B5321BCBDD51FB61E1C8A30FDADE64D73250E8BA398965D815A89B9958B802C8D39DA44DCBAC4517F5F359CFDACE3DD58F51436ED63CCDD164A79567C8CDD4A069E42B846051DFC6D142A8A8DFB2757D44378A8D691643F023934A1D3522625097F0DA195BEE72EB7F8E53B21FB0B8B4472BFAE921404CB81ABAF28B3679F2FBA284F4A366B7DFB2E9764DD6C229F5D4CA149D32519E566091F47603A6EAC894A654496B7B56256D56CCB542D556A1EAF7439052A98AFF1BB5537453D1BF3847D0AE');
CREATE INDEX copies_paper ON copies (paper_id);
CREATE INDEX copies_sha256 ON copies (sha256);
CREATE INDEX copies_arxiv ON copies (arxiv_id) WHERE arxiv_id IS NOT NULL;
CREATE INDEX copies_doi ON copies (doi) WHERE doi IS NOT NULL;
CREATE INDEX copies_title ON copies (title_key) WHERE title_key IS NOT NULL;
CREATE TABLE correction_rows (
    correction_id INTEGER PRIMARY KEY AUTOINCREMENT,
    action TEXT NOT NULL CHECK (action IN ('change', 'reject', 'confirm', 'add', 'same', 'remove')),
    paper_id TEXT,         -- the paper's ID at the time; it may since have become an alias
    original TEXT NOT NULL, -- JSON: the reading that was corrected
    changes TEXT NOT NULL, -- JSON
    note TEXT,
    created_at TEXT NOT NULL
);
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (1, 'change', 'sha:ebecdad4778e8f27', '{"result_id": "de50d65854ef60f6", "task": "Named Entity Recognition (NER)", "dataset": "CoNLL 2003 (English)", "metric": "F1", "method": "OakNet", "headline": false, "split": "test", "value": 19.21, "role": "quoted", "ablation": false, "printed": "19.21", "method_text": "OakNet", "dataset_text": "CoNLL-2003", "metric_text": "F1", "table_id": "t1", "row": 2, "col": 1, "headers": ["OakNet", "F1"], "beside": [null]}', '{"value": 91.21}', 'typo', '2027-01-04T18:17:02+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (2, 'reject', 'sha:ebecdad4778e8f27', '{"result_id": "de5b176405158310", "task": "Named Entity Recognition (NER)", "dataset": "CoNLL 2003 (English)", "metric": "F1", "method": "FirNet", "headline": false, "split": "test", "value": 91.62, "role": "quoted", "ablation": false, "printed": "91.62", "method_text": "FirNet", "dataset_text": "CoNLL-2003", "metric_text": "F1", "table_id": "t1", "row": 3, "col": 1, "headers": ["FirNet", "F1"], "beside": [null]}', '{}', NULL, '2027-01-04T18:17:02+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (3, 'confirm', 'sha:ebecdad4778e8f27', '{"result_id": "de5233a38550167a", "task": "Named Entity Recognition (NER)", "dataset": "CoNLL 2003 (English)", "metric": "F1", "method": "ElmNet", "headline": false, "split": "test", "value": 91.85, "role": "quoted", "ablation": false, "printed": "91.85", "method_text": "ElmNet", "dataset_text": "CoNLL-2003", "metric_text": "F1", "table_id": "t1", "row": 4, "col": 1, "headers": ["ElmNet", "F1"], "beside": [null]}', '{}', NULL, '2027-01-04T18:17:02+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (4, 'change', 'sha:ebecdad4778e8f27', '{"result_id": "de51555f4b5cab5c", "task": "Time Series Forecasting", "dataset": "ETTh1 (96) Multivariate", "metric": "MSE", "method": "YewNet", "headline": false, "value": 0.414, "role": "quoted", "ablation": false, "printed": "0.414", "method_text": "YewNet", "dataset_text": "ETTh1", "metric_text": "MSE", "table_id": "t2", "row": 1, "col": 1, "headers": ["YewNet", "MSE"], "beside": [null, 0.419]}', '{"method": "YewNet large"}', NULL, '2027-01-04T18:17:02+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (5, 'change', 'sha:ebecdad4778e8f27', '{"result_id": "de5843d7ae3a0ac3", "task": "Time Series Forecasting", "dataset": "ETTh1 (96) Multivariate", "metric": "MAE", "method": "YewNet", "headline": false, "value": 0.419, "role": "quoted", "ablation": false, "printed": "0.419", "method_text": "YewNet", "dataset_text": "ETTh1", "metric_text": "MAE", "table_id": "t2", "row": 1, "col": 2, "headers": ["YewNet", "MAE"], "beside": [0.414, null]}', '{"dataset": "ETTh1 (192) Multivariate"}', NULL, '2027-01-04T18:17:02+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (6, 'confirm', 'sha:ebecdad4778e8f27', '{"result_id": "de57313c3ef3c71f", "task": "Named Entity Recognition (NER)", "dataset": "CoNLL-2003", "metric": "Energy (J)", "method": "AshNet", "headline": false, "value": 64.5, "role": "own", "ablation": false, "printed": "64.5", "method_text": "AshNet", "dataset_text": "CoNLL-2003", "metric_text": "Energy (J)", "table_id": "t3", "row": 2, "col": 2, "headers": ["AshNet", "Energy (J)"], "beside": [92.05, null, 0.85, 420.5]}', '{}', NULL, '2027-01-04T18:17:03+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (7, 'change', 'sha:ebecdad4778e8f27', '{"result_id": "de5c1b95fae36c3e", "task": "Named Entity Recognition (NER)", "dataset": "CoNLL-2003", "metric": "Price", "method": "AshNet", "headline": false, "value": 0.85, "role": "own", "ablation": false, "printed": "0.85", "method_text": "AshNet", "dataset_text": "CoNLL-2003", "metric_text": "Price", "table_id": "t3", "row": 2, "col": 3, "headers": ["AshNet", "Price"], "beside": [92.05, 64.5, null, 420.5]}', '{"metric": "Cents a page"}', NULL, '2027-01-04T18:17:03+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (8, 'reject', 'sha:ebecdad4778e8f27', '{"result_id": "de544773419591d0", "task": "Named Entity Recognition (NER)", "dataset": "CoNLL-2003", "metric": "Tagged a second", "method": "YewNet", "headline": false, "value": 310.5, "role": "quoted", "ablation": false, "printed": "310.5", "method_text": "YewNet", "dataset_text": "CoNLL-2003", "metric_text": "Tagged a second", "table_id": "t3", "row": 1, "col": 5, "headers": ["YewNet", "Tagged a second"], "beside": [90.11, 71.5, 1.25, null]}', '{}', NULL, '2027-01-04T18:17:03+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (9, 'add', 'sha:ebecdad4778e8f27', '{"result_id": "0e1cd5952c75b688"}', '{"method": "AshNet", "dataset": "Barkbench", "metric": "Accuracy", "value": 0.75}', NULL, '2027-01-04T18:17:03+00:00');
INSERT INTO correction_rows ("correction_id", "action", "paper_id", "original", "changes", "note", "created_at") VALUES (10, 'same', NULL, '{"entity_id": "dataset:barkbench", "name": "Barkbench"}', '{"type": "dataset", "key": "cifar10", "name": "CIFAR-10", "pwc_id": "cifar-10"}', NULL, '2027-01-04T18:17:03+00:00');
CREATE INDEX correction_rows_paper ON correction_rows (paper_id);
CREATE INDEX correction_rows_action ON correction_rows (action);
CREATE TABLE removed_copies (
    correction_id INTEGER NOT NULL,
    source_path TEXT NOT NULL,
    profile BLOB NOT NULL,
    PRIMARY KEY (correction_id, source_path)
);
CREATE TABLE imported_entries (record TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE imported_scores (
    result_id TEXT PRIMARY KEY,
    source_path TEXT NOT NULL,
    record TEXT NOT NULL   -- JSON
);
CREATE TABLE paper_rows (
    id INTEGER PRIMARY KEY, -- the rowid in paper_search; differs between machines
    paper_id TEXT NOT NULL UNIQUE,
    title TEXT,
    authors TEXT,
    year INTEGER,
    arxiv_id TEXT,
    doi TEXT,
    version INTEGER,
    source_path TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    link_version TEXT NOT NULL
);
INSERT INTO paper_rows ("id", "paper_id", "title", "authors", "year", "arxiv_id", "doi", "version", "source_path", "sha256", "link_version") VALUES (1, 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', 'Ada Ash', NULL, NULL, NULL, NULL, '/papers/ash.tex', 'ebecdad4778e8f27a3c5a9f51c920f59551149a1fa70192b5b19752c56b4f0eb', '487679dd1dac62ec');
CREATE INDEX paper_rows_version ON paper_rows (link_version);
CREATE TABLE paper_aliases (alias TEXT PRIMARY KEY, paper_id TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO paper_aliases ("alias", "paper_id") VALUES ('sha:ebecdad4778e8f27', 'sha:ebecdad4778e8f27');
CREATE INDEX paper_aliases_paper ON paper_aliases (paper_id);
CREATE TABLE paper_authors (
    paper_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (paper_id, position)
) WITHOUT ROWID;
INSERT INTO paper_authors ("paper_id", "position", "name") VALUES ('sha:ebecdad4778e8f27', 0, 'Ada Ash');
CREATE TABLE sections (
    id INTEGER PRIMARY KEY, -- the rowid in section_search
    paper_id TEXT NOT NULL,
    section INTEGER NOT NULL,
    heading TEXT NOT NULL,
    level INTEGER NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (paper_id, section)
);
INSERT INTO sections ("id", "paper_id", "section", "heading", "level", "kind", "text") VALUES (1, 'sha:ebecdad4778e8f27', 0, 'Abstract', 1, 'abstract', 'We propose AshNet for named entity recognition and time series forecasting. We evaluate AshNet on CoNLL-2003 and ETTh1.');
INSERT INTO sections ("id", "paper_id", "section", "heading", "level", "kind", "text") VALUES (2, 'sha:ebecdad4778e8f27', 1, 'Experiments', 1, 'body', '');
CREATE TABLE paper_tables (
    paper_id TEXT NOT NULL,
    table_id TEXT NOT NULL,
    number TEXT NOT NULL,
    caption TEXT NOT NULL,
    notes TEXT NOT NULL,
    section INTEGER,
    page INTEGER,
    PRIMARY KEY (paper_id, table_id)
) WITHOUT ROWID;
INSERT INTO paper_tables ("paper_id", "table_id", "number", "caption", "notes", "section", "page") VALUES ('sha:ebecdad4778e8f27', 't1', '1', 'F1 on the CoNLL-2003 test set.', '', 1, NULL);
INSERT INTO paper_tables ("paper_id", "table_id", "number", "caption", "notes", "section", "page") VALUES ('sha:ebecdad4778e8f27', 't2', '2', 'Multivariate forecasting results on ETTh1 with horizon 96.', '', 1, NULL);
INSERT INTO paper_tables ("paper_id", "table_id", "number", "caption", "notes", "section", "page") VALUES ('sha:ebecdad4778e8f27', 't3', '3', 'Tagging speed on CoNLL-2003.', '', 1, NULL);
INSERT INTO paper_tables ("paper_id", "table_id", "number", "caption", "notes", "section", "page") VALUES ('sha:ebecdad4778e8f27', 't4', '4', 'Settings for CoNLL-2003.', '', 1, NULL);
CREATE TABLE cell_rows (
    paper_id TEXT NOT NULL,
    table_id TEXT NOT NULL,
    "row" INTEGER NOT NULL,
    col INTEGER NOT NULL,
    text TEXT NOT NULL,
    bold INTEGER,
    PRIMARY KEY (paper_id, table_id, "row", col)
) WITHOUT ROWID;
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 0, 0, 'Method', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 0, 1, 'F1', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 1, 0, 'YewNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 1, 1, '90.94', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 2, 0, 'OakNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 2, 1, '19.21', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 3, 0, 'FirNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 3, 1, '91.62', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 4, 0, 'ElmNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 4, 1, '91.85', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 5, 0, 'AshNet (ours)', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't1', 5, 1, '92.55', 1);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 0, 0, 'Method', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 0, 1, 'MSE', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 0, 2, 'MAE', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 1, 0, 'YewNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 1, 1, '0.414', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 1, 2, '0.419', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 2, 0, 'AshNet (ours)', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 2, 1, '0.375', 1);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't2', 2, 2, '0.399', 1);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 0, 0, 'Method', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 0, 1, 'F1', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 0, 2, 'Energy (J)', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 0, 3, 'Price', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 0, 4, 'Depth', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 0, 5, 'Tagged a second', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 1, 0, 'YewNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 1, 1, '90.11', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 1, 2, '71.5', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 1, 3, '1.25', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 1, 4, '12', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 1, 5, '310.5', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 2, 0, 'AshNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 2, 1, '92.05', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 2, 2, '64.5', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 2, 3, '0.85', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 2, 4, '24', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't3', 2, 5, '420.5', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 0, 0, 'Method', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 0, 1, 'Clip', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 0, 2, 'Keep rate', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 0, 3, 'τ', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 1, 0, 'YewNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 1, 1, '5.5', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 1, 2, '0.55', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 1, 3, '0.15', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 2, 0, 'AshNet', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 2, 1, '2.5', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 2, 2, '0.75', 0);
INSERT INTO cell_rows ("paper_id", "table_id", "row", "col", "text", "bold") VALUES ('sha:ebecdad4778e8f27', 't4', 2, 3, '0.35', 0);
CREATE TABLE reference_rows (
    paper_id TEXT NOT NULL, -- '' for the papers that imported scores come from
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    title TEXT,
    authors TEXT,
    year INTEGER,
    arxiv_id TEXT,
    doi TEXT,
    title_key TEXT,
    cited_paper_id TEXT,
    UNIQUE (paper_id, key)
);
CREATE INDEX reference_rows_arxiv ON reference_rows (arxiv_id) WHERE arxiv_id IS NOT NULL;
CREATE INDEX reference_rows_doi ON reference_rows (doi) WHERE doi IS NOT NULL;
CREATE INDEX reference_rows_title ON reference_rows (title_key) WHERE title_key IS NOT NULL;
CREATE INDEX reference_rows_cited ON reference_rows (cited_paper_id)
    WHERE cited_paper_id IS NOT NULL;
CREATE TABLE entity_rows (
    id INTEGER PRIMARY KEY, -- the rowid in entity_search
    entity_id TEXT NOT NULL UNIQUE,
    type TEXT NOT NULL,
    name TEXT NOT NULL,
    pwc_id TEXT,
    ito_path TEXT,
    papers INTEGER NOT NULL DEFAULT 0
);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (1, 'method:ashnet', 'method', 'AshNet', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (2, 'method:fictionaltaggerandforecaster', 'method', 'Fictional Tagger and Forecaster', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (3, 'task:namedentityrecognition', 'task', 'Named Entity Recognition (NER)', 'named-entity-recognition-ner', 'AI process > Natural language processing > Natural language analysis > Information extraction > Named entity recognition', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (4, 'task:timeseriesforecasting', 'task', 'Time Series Forecasting', 'time-series-forecasting', 'AI process > Time series process > Time series forecasting', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (5, 'dataset:conll03', 'dataset', 'CoNLL-2003', 'conll-2003', NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (6, 'dataset:etth1', 'dataset', 'ETTh1', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (7, 'method:yewnet', 'method', 'YewNet', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (8, 'metric:f1', 'metric', 'F1', NULL, 'Performance measure > F-measure > F1 score > F1', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (9, 'method:oaknet', 'method', 'OakNet', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (11, 'method:elmnet', 'method', 'ElmNet', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (12, 'dataset:etth196multivariate', 'dataset', 'ETTh1 (96) Multivariate', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (13, 'metric:mse', 'metric', 'MSE', NULL, 'Performance measure > Mean squared error > MSE', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (14, 'metric:mae', 'metric', 'MAE', NULL, 'Performance measure > Mean absolute error > MAE', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (15, 'metric:energy-j', 'metric', 'Energy (J)', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (16, 'metric:price', 'metric', 'Price', NULL, 'Performance measure > Undetermined > Price', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (17, 'metric:a-second-tagged', 'metric', 'Tagged a second', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (18, 'method:yewnetlarge', 'method', 'YewNet large', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (19, 'dataset:etth1192multivariate', 'dataset', 'ETTh1 (192) Multivariate', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (20, 'metric:a-cents-page', 'metric', 'Cents a page', NULL, NULL, 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (22, 'metric:accuracy', 'metric', 'Accuracy', NULL, 'Performance measure > Accuracy', 1);
INSERT INTO entity_rows ("id", "entity_id", "type", "name", "pwc_id", "ito_path", "papers") VALUES (23, 'dataset:cifar10', 'dataset', 'CIFAR-10', 'cifar-10', NULL, 1);
CREATE INDEX entity_rows_type ON entity_rows (type, papers);
CREATE TABLE entity_uses (
    entity_id TEXT NOT NULL,
    paper_id TEXT NOT NULL, -- '' for imported scores
    name TEXT NOT NULL,
    pwc_id TEXT,
    wordings TEXT NOT NULL, -- one a line
    mentions INTEGER NOT NULL,
    salient INTEGER NOT NULL,
    PRIMARY KEY (entity_id, paper_id)
) WITHOUT ROWID;
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('dataset:cifar10', 'sha:ebecdad4778e8f27', 'CIFAR-10', 'cifar-10', 'CIFAR-10', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('dataset:conll03', 'sha:ebecdad4778e8f27', 'CoNLL-2003', 'conll-2003', 'CoNLL 2003 (English)
CoNLL-2003', 1, 1);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('dataset:etth1', 'sha:ebecdad4778e8f27', 'ETTh1', NULL, 'ETTh1', 1, 1);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('dataset:etth1192multivariate', 'sha:ebecdad4778e8f27', 'ETTh1 (192) Multivariate', NULL, 'ETTh1
ETTh1 (192) Multivariate', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('dataset:etth196multivariate', 'sha:ebecdad4778e8f27', 'ETTh1 (96) Multivariate', NULL, 'ETTh1
ETTh1 (96) Multivariate', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:ashnet', 'sha:ebecdad4778e8f27', 'AshNet', NULL, 'AshNet', 2, 1);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:elmnet', 'sha:ebecdad4778e8f27', 'ElmNet', NULL, 'ElmNet', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:fictionaltaggerandforecaster', 'sha:ebecdad4778e8f27', 'Fictional Tagger and Forecaster', NULL, 'Fictional Tagger and Forecaster', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:oaknet', 'sha:ebecdad4778e8f27', 'OakNet', NULL, 'OakNet', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:yewnet', 'sha:ebecdad4778e8f27', 'YewNet', NULL, 'YewNet', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('method:yewnetlarge', 'sha:ebecdad4778e8f27', 'YewNet large', NULL, 'YewNet large', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:a-cents-page', 'sha:ebecdad4778e8f27', 'Cents a page', NULL, 'Cents a page
Price', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:a-second-tagged', 'sha:ebecdad4778e8f27', 'Tagged a second', NULL, 'Tagged a second', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:accuracy', 'sha:ebecdad4778e8f27', 'Accuracy', NULL, 'Accuracy', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:energy-j', 'sha:ebecdad4778e8f27', 'Energy (J)', NULL, 'Energy (J)', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:f1', 'sha:ebecdad4778e8f27', 'F1', NULL, 'F1', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:mae', 'sha:ebecdad4778e8f27', 'MAE', NULL, 'MAE', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:mse', 'sha:ebecdad4778e8f27', 'MSE', NULL, 'MSE', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('metric:price', 'sha:ebecdad4778e8f27', 'Price', NULL, 'Price', 0, 0);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('task:namedentityrecognition', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'named-entity-recognition-ner', 'Named Entity Recognition (NER)
named entity recognition', 1, 1);
INSERT INTO entity_uses ("entity_id", "paper_id", "name", "pwc_id", "wordings", "mentions", "salient") VALUES ('task:timeseriesforecasting', 'sha:ebecdad4778e8f27', 'Time Series Forecasting', 'time-series-forecasting', 'Time Series Forecasting
time series forecasting', 1, 0);
CREATE INDEX entity_uses_paper ON entity_uses (paper_id);
CREATE TABLE ito_path_rows (
    entity_id TEXT NOT NULL,
    position INTEGER NOT NULL,
    path TEXT NOT NULL,    -- labels from the root, joined by ' > '
    ito_id TEXT,
    PRIMARY KEY (entity_id, position)
) WITHOUT ROWID;
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('metric:accuracy', 0, 'Performance measure > Accuracy', NULL);
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('metric:f1', 0, 'Performance measure > F-measure > F1 score > F1', 'ITO_03697');
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('metric:mae', 0, 'Performance measure > Mean absolute error > MAE', 'ITO_03708');
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('metric:mse', 0, 'Performance measure > Mean squared error > MSE', NULL);
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('metric:price', 0, 'Performance measure > Undetermined > Price', 'ITO_04592');
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('task:namedentityrecognition', 0, 'AI process > Natural language processing > Natural language analysis > Information extraction > Named entity recognition', 'ITO_00811');
INSERT INTO ito_path_rows ("entity_id", "position", "path", "ito_id") VALUES ('task:timeseriesforecasting', 0, 'AI process > Time series process > Time series forecasting', 'ITO_00514');
CREATE TABLE ito_edges (
    label TEXT NOT NULL,
    ito_id TEXT,
    parent_label TEXT NOT NULL,
    parent_id TEXT,
    PRIMARY KEY (label, parent_label)
) WITHOUT ROWID;
CREATE TABLE dataset_tasks (
    dataset_id TEXT NOT NULL,
    task_id TEXT NOT NULL,
    task TEXT NOT NULL,
    pwc_task TEXT,
    PRIMARY KEY (dataset_id, task_id)
) WITHOUT ROWID;
CREATE INDEX dataset_tasks_task ON dataset_tasks (task_id);
CREATE TABLE mention_rows (
    paper_id TEXT NOT NULL,
    section INTEGER NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    entity_id TEXT NOT NULL, -- the key's columns come first, or SQLite 3.40's integrity_check errs
    text TEXT NOT NULL,
    type TEXT NOT NULL,
    PRIMARY KEY (paper_id, section, start, "end", entity_id)
) WITHOUT ROWID;
INSERT INTO mention_rows ("paper_id", "section", "start", "end", "entity_id", "text", "type") VALUES ('sha:ebecdad4778e8f27', 0, 11, 17, 'method:ashnet', 'AshNet', 'method');
INSERT INTO mention_rows ("paper_id", "section", "start", "end", "entity_id", "text", "type") VALUES ('sha:ebecdad4778e8f27', 0, 22, 46, 'task:namedentityrecognition', 'named entity recognition', 'task');
INSERT INTO mention_rows ("paper_id", "section", "start", "end", "entity_id", "text", "type") VALUES ('sha:ebecdad4778e8f27', 0, 51, 74, 'task:timeseriesforecasting', 'time series forecasting', 'task');
INSERT INTO mention_rows ("paper_id", "section", "start", "end", "entity_id", "text", "type") VALUES ('sha:ebecdad4778e8f27', 0, 88, 94, 'method:ashnet', 'AshNet', 'method');
INSERT INTO mention_rows ("paper_id", "section", "start", "end", "entity_id", "text", "type") VALUES ('sha:ebecdad4778e8f27', 0, 98, 108, 'dataset:conll03', 'CoNLL-2003', 'dataset');
INSERT INTO mention_rows ("paper_id", "section", "start", "end", "entity_id", "text", "type") VALUES ('sha:ebecdad4778e8f27', 0, 113, 118, 'dataset:etth1', 'ETTh1', 'dataset');
CREATE TABLE relation_rows (
    paper_id TEXT NOT NULL,
    task_id TEXT NOT NULL,
    dataset_id TEXT NOT NULL,
    metric_id TEXT NOT NULL,
    method_id TEXT NOT NULL,
    confidence REAL NOT NULL,
    PRIMARY KEY (paper_id, task_id, dataset_id, metric_id, method_id)
) WITHOUT ROWID;
CREATE TABLE result_rows (
    result_id TEXT NOT NULL UNIQUE,
    paper_id TEXT,         -- NULL for an imported score
    task TEXT,
    dataset TEXT,
    subset TEXT,
    stated_split TEXT,
    metric TEXT,
    method TEXT,
    setting TEXT,
    params REAL,
    value REAL NOT NULL,
    spread REAL,
    printed TEXT NOT NULL,
    task_text TEXT,
    dataset_text TEXT,
    metric_text TEXT,
    method_text TEXT,
    role TEXT NOT NULL,
    ablation INTEGER NOT NULL,
    headline INTEGER NOT NULL,
    confidence REAL NOT NULL,
    linked INTEGER NOT NULL,
    task_certain INTEGER NOT NULL, -- 0 if the task is only that of the paper as a whole
    task_id TEXT,
    dataset_id TEXT,
    metric_id TEXT,
    method_id TEXT,
    table_id TEXT,
    "row" INTEGER,
    col INTEGER,
    part INTEGER NOT NULL,
    page INTEGER,
    box TEXT,              -- JSON: [left, top, right, bottom], in points from the top left
    section INTEGER,
    sentence TEXT,
    bold INTEGER,
    cited_key TEXT,
    higher_is_better INTEGER, -- as this paper or the catalog has it; the board has the last word
    corrected INTEGER NOT NULL,
    confirmed INTEGER NOT NULL,
    family TEXT,           -- results that may share a board or an origin are resolved together
    -- Set when the family is resolved:
    split TEXT,
    board_id TEXT,
    scaled REAL,           -- the value on the board's scale
    origin_result_id TEXT,
    entry_id TEXT          -- the result_id of the leaderboard row that this is a source of
);
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de5ef308b07be9ec', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL 2003 (English)', NULL, 'test', 'F1', 'YewNet', NULL, NULL, 90.94, NULL, '90.94', NULL, 'CoNLL-2003', 'F1', 'YewNet', 'quoted', 0, 0, 0.9393, 1, 1, 'task:namedentityrecognition', 'dataset:conll03', 'metric:f1', 'method:yewnet', 't1', 1, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 0, 0, '71b11a37f235a492', 'test', '7a6ad9581c9d9dbc', 90.94, NULL, 'de5ef308b07be9ec');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de50d65854ef60f6', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL 2003 (English)', NULL, 'test', 'F1', 'OakNet', NULL, NULL, 91.21, NULL, '19.21', NULL, 'CoNLL-2003', 'F1', 'OakNet', 'quoted', 0, 0, 1.0, 1, 1, 'task:namedentityrecognition', 'dataset:conll03', 'metric:f1', 'method:oaknet', 't1', 2, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 1, 1, '71b11a37f235a492', 'test', '7a6ad9581c9d9dbc', 91.21, NULL, 'de50d65854ef60f6');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de5233a38550167a', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL 2003 (English)', NULL, 'test', 'F1', 'ElmNet', NULL, NULL, 91.85, NULL, '91.85', NULL, 'CoNLL-2003', 'F1', 'ElmNet', 'quoted', 0, 0, 1.0, 1, 1, 'task:namedentityrecognition', 'dataset:conll03', 'metric:f1', 'method:elmnet', 't1', 4, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 0, 1, '71b11a37f235a492', 'test', '7a6ad9581c9d9dbc', 91.85, NULL, 'de5233a38550167a');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de5fcebd7018baf6', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL 2003 (English)', NULL, 'test', 'F1', 'AshNet', NULL, NULL, 92.55, NULL, '92.55', NULL, 'CoNLL-2003', 'F1', 'AshNet (ours)', 'own', 0, 1, 0.5525, 1, 1, 'task:namedentityrecognition', 'dataset:conll03', 'metric:f1', 'method:ashnet', 't1', 5, 1, 0, NULL, NULL, NULL, NULL, 1, NULL, 1, 0, 0, '71b11a37f235a492', 'test', '7a6ad9581c9d9dbc', 92.55, NULL, 'de5fcebd7018baf6');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de51555f4b5cab5c', 'sha:ebecdad4778e8f27', 'Time Series Forecasting', 'ETTh1 (96) Multivariate', NULL, NULL, 'MSE', 'YewNet large', NULL, NULL, 0.414, NULL, '0.414', NULL, 'ETTh1', 'MSE', 'YewNet', 'quoted', 0, 0, 1.0, 1, 1, 'task:timeseriesforecasting', 'dataset:etth196multivariate', 'metric:mse', 'method:yewnetlarge', 't2', 1, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 0, 1, 1, '68a6fbc73e8fd1e7', NULL, '86956b7230cf8745', 0.414, NULL, 'de51555f4b5cab5c');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de5843d7ae3a0ac3', 'sha:ebecdad4778e8f27', 'Time Series Forecasting', 'ETTh1 (192) Multivariate', NULL, NULL, 'MAE', 'YewNet', NULL, NULL, 0.419, NULL, '0.419', NULL, 'ETTh1', 'MAE', 'YewNet', 'quoted', 0, 0, 1.0, 1, 1, 'task:timeseriesforecasting', 'dataset:etth1192multivariate', 'metric:mae', 'method:yewnet', 't2', 1, 2, 0, NULL, NULL, NULL, NULL, 0, NULL, 0, 1, 1, '8aa4f954f9d7467d', NULL, 'b6c5649aba66e816', 0.419, NULL, 'de5843d7ae3a0ac3');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de50c164d352c2d7', 'sha:ebecdad4778e8f27', 'Time Series Forecasting', 'ETTh1 (96) Multivariate', NULL, NULL, 'MSE', 'AshNet', NULL, NULL, 0.375, NULL, '0.375', NULL, 'ETTh1', 'MSE', 'AshNet (ours)', 'own', 0, 1, 0.5149, 1, 1, 'task:timeseriesforecasting', 'dataset:etth196multivariate', 'metric:mse', 'method:ashnet', 't2', 2, 1, 0, NULL, NULL, NULL, NULL, 1, NULL, 0, 0, 0, '68a6fbc73e8fd1e7', NULL, '86956b7230cf8745', 0.375, NULL, 'de50c164d352c2d7');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de54ac4d5e037826', 'sha:ebecdad4778e8f27', 'Time Series Forecasting', 'ETTh1 (96) Multivariate', NULL, NULL, 'MAE', 'AshNet', NULL, NULL, 0.399, NULL, '0.399', NULL, 'ETTh1', 'MAE', 'AshNet (ours)', 'own', 0, 1, 0.5013, 1, 1, 'task:timeseriesforecasting', 'dataset:etth196multivariate', 'metric:mae', 'method:ashnet', 't2', 2, 2, 0, NULL, NULL, NULL, NULL, 1, NULL, 0, 0, 0, 'ddd283bae5117693', NULL, '6c7f898882c0e15b', 0.399, NULL, 'de54ac4d5e037826');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de569cf9445f3396', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL 2003 (English)', NULL, NULL, 'F1', 'YewNet', NULL, NULL, 90.11, NULL, '90.11', NULL, 'CoNLL-2003', 'F1', 'YewNet', 'quoted', 0, 0, 0.9429, 1, 1, 'task:namedentityrecognition', 'dataset:conll03', 'metric:f1', 'method:yewnet', 't3', 1, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 0, 0, '71b11a37f235a492', NULL, '7a6ad9581c9d9dbc', 90.11, NULL, 'de569cf9445f3396');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de58b357b808e444', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, NULL, 'Energy (J)', 'YewNet', NULL, NULL, 71.5, NULL, '71.5', NULL, 'CoNLL-2003', 'Energy (J)', 'YewNet', 'quoted', 0, 0, 0.0, 0, 0, 'task:namedentityrecognition', 'dataset:conll03', 'metric:energy-j', 'method:yewnet', 't3', 1, 2, 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, 0, 0, '900555765bd40d84', NULL, '092a4c3c7f6d776d', 71.5, NULL, 'de58b357b808e444');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de5c24f3ea15ef28', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, NULL, 'Price', 'YewNet', NULL, NULL, 1.25, NULL, '1.25', NULL, 'CoNLL-2003', 'Price', 'YewNet', 'quoted', 0, 0, 0.0, 0, 0, 'task:namedentityrecognition', 'dataset:conll03', 'metric:price', 'method:yewnet', 't3', 1, 3, 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, 0, 0, '993e6bb8f93457a2', NULL, 'f958c0eb4447c951', 1.25, NULL, 'de5c24f3ea15ef28');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de5fab94e81180d2', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL 2003 (English)', NULL, NULL, 'F1', 'AshNet', NULL, NULL, 92.05, NULL, '92.05', NULL, 'CoNLL-2003', 'F1', 'AshNet', 'own', 0, 0, 0.9429, 1, 1, 'task:namedentityrecognition', 'dataset:conll03', 'metric:f1', 'method:ashnet', 't3', 2, 1, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 0, 0, '71b11a37f235a492', NULL, '7a6ad9581c9d9dbc', 92.05, NULL, 'de5fab94e81180d2');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de57313c3ef3c71f', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, NULL, 'Energy (J)', 'AshNet', NULL, NULL, 64.5, NULL, '64.5', NULL, 'CoNLL-2003', 'Energy (J)', 'AshNet', 'own', 0, 0, 1.0, 0, 0, 'task:namedentityrecognition', 'dataset:conll03', 'metric:energy-j', 'method:ashnet', 't3', 2, 2, 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, 0, 1, '900555765bd40d84', NULL, '092a4c3c7f6d776d', 64.5, NULL, 'de57313c3ef3c71f');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de5c1b95fae36c3e', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, NULL, 'Cents a page', 'AshNet', NULL, NULL, 0.85, NULL, '0.85', NULL, 'CoNLL-2003', 'Price', 'AshNet', 'own', 0, 0, 1.0, 0, 1, 'task:namedentityrecognition', 'dataset:conll03', 'metric:a-cents-page', 'method:ashnet', 't3', 2, 3, 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, 1, 1, 'dbb67d5e977b5497', NULL, '447bab10e6796418', 0.85, NULL, 'de5c1b95fae36c3e');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('de56c78ecc5f779a', 'sha:ebecdad4778e8f27', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, NULL, 'Tagged a second', 'AshNet', NULL, NULL, 420.5, NULL, '420.5', NULL, 'CoNLL-2003', 'Tagged a second', 'AshNet', 'own', 0, 0, 0.0, 0, 0, 'task:namedentityrecognition', 'dataset:conll03', 'metric:a-second-tagged', 'method:ashnet', 't3', 2, 5, 0, NULL, NULL, NULL, NULL, 0, NULL, NULL, 0, 0, '99b9ab81861af851', NULL, 'a4c29def7020c7c4', 420.5, NULL, 'de56c78ecc5f779a');
INSERT INTO result_rows ("result_id", "paper_id", "task", "dataset", "subset", "stated_split", "metric", "method", "setting", "params", "value", "spread", "printed", "task_text", "dataset_text", "metric_text", "method_text", "role", "ablation", "headline", "confidence", "linked", "task_certain", "task_id", "dataset_id", "metric_id", "method_id", "table_id", "row", "col", "part", "page", "box", "section", "sentence", "bold", "cited_key", "higher_is_better", "corrected", "confirmed", "family", "split", "board_id", "scaled", "origin_result_id", "entry_id") VALUES ('0e1cd5952c75b688', 'sha:ebecdad4778e8f27', NULL, 'CIFAR-10', NULL, NULL, 'Accuracy', 'AshNet', NULL, NULL, 0.75, NULL, '0.75', NULL, NULL, NULL, NULL, 'own', 0, 1, 1.0, 0, 1, NULL, 'dataset:cifar10', 'metric:accuracy', 'method:ashnet', 't4', 2, 2, 0, NULL, NULL, NULL, NULL, 0, NULL, 1, 1, 1, 'a2e04e218c0a160b', NULL, 'ea80d62d0928c7ba', 0.75, NULL, '0e1cd5952c75b688');
CREATE INDEX result_rows_paper ON result_rows (paper_id, cited_key);
CREATE INDEX result_rows_family ON result_rows (family) WHERE family IS NOT NULL;
CREATE INDEX result_rows_board ON result_rows (board_id, paper_id, method)
    WHERE board_id IS NOT NULL;
CREATE INDEX result_rows_entry ON result_rows (entry_id) WHERE entry_id IS NOT NULL;
CREATE INDEX result_rows_method ON result_rows (method_id) WHERE method_id IS NOT NULL;
CREATE INDEX result_rows_origin ON result_rows (origin_result_id)
    WHERE origin_result_id IS NOT NULL;
CREATE INDEX result_rows_review ON result_rows (confidence) WHERE headline;
CREATE TABLE correction_matches (
    correction_id INTEGER NOT NULL,
    result_id TEXT NOT NULL,
    paper_id TEXT NOT NULL,
    PRIMARY KEY (correction_id, result_id)
) WITHOUT ROWID;
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (1, 'de50d65854ef60f6', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (2, 'de5b176405158310', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (3, 'de5233a38550167a', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (4, 'de51555f4b5cab5c', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (5, 'de5843d7ae3a0ac3', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (6, 'de57313c3ef3c71f', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (7, 'de5c1b95fae36c3e', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (8, 'de544773419591d0', 'sha:ebecdad4778e8f27');
INSERT INTO correction_matches ("correction_id", "result_id", "paper_id") VALUES (9, '0e1cd5952c75b688', 'sha:ebecdad4778e8f27');
CREATE INDEX correction_matches_result ON correction_matches (result_id);
CREATE INDEX correction_matches_paper ON correction_matches (paper_id);
CREATE TABLE boards (
    board_id TEXT PRIMARY KEY,
    family TEXT NOT NULL,
    task TEXT,
    dataset TEXT NOT NULL,
    subset TEXT,
    split TEXT NOT NULL,   -- 'test' holds the results with no stated split too
    metric TEXT,
    task_id TEXT,
    dataset_id TEXT NOT NULL,
    metric_id TEXT,
    higher_is_better INTEGER NOT NULL,
    linked INTEGER NOT NULL,
    entries INTEGER NOT NULL, -- rows in `leaderboards`; 0 if the board holds only ablations
    papers INTEGER NOT NULL,  -- stored papers with a result on it
    results INTEGER NOT NULL
) WITHOUT ROWID;
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('092a4c3c7f6d776d', '900555765bd40d84', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, 'test', 'Energy (J)', 'task:namedentityrecognition', 'dataset:conll03', 'metric:energy-j', 1, 0, 2, 1, 2);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('447bab10e6796418', 'dbb67d5e977b5497', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, 'test', 'Cents a page', 'task:namedentityrecognition', 'dataset:conll03', 'metric:a-cents-page', 1, 0, 1, 1, 1);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('6c7f898882c0e15b', 'ddd283bae5117693', 'Time Series Forecasting', 'ETTh1 (96) Multivariate', NULL, 'test', 'MAE', 'task:timeseriesforecasting', 'dataset:etth196multivariate', 'metric:mae', 0, 1, 1, 1, 1);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('7a6ad9581c9d9dbc', '71b11a37f235a492', 'Named Entity Recognition (NER)', 'CoNLL 2003 (English)', NULL, 'test', 'F1', 'task:namedentityrecognition', 'dataset:conll03', 'metric:f1', 1, 1, 6, 1, 6);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('86956b7230cf8745', '68a6fbc73e8fd1e7', 'Time Series Forecasting', 'ETTh1 (96) Multivariate', NULL, 'test', 'MSE', 'task:timeseriesforecasting', 'dataset:etth196multivariate', 'metric:mse', 0, 1, 2, 1, 2);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('a4c29def7020c7c4', '99b9ab81861af851', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, 'test', 'Tagged a second', 'task:namedentityrecognition', 'dataset:conll03', 'metric:a-second-tagged', 1, 0, 1, 1, 1);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('b6c5649aba66e816', '8aa4f954f9d7467d', 'Time Series Forecasting', 'ETTh1 (192) Multivariate', NULL, 'test', 'MAE', 'task:timeseriesforecasting', 'dataset:etth1192multivariate', 'metric:mae', 0, 1, 1, 1, 1);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('ea80d62d0928c7ba', 'a2e04e218c0a160b', NULL, 'CIFAR-10', NULL, 'test', 'Accuracy', NULL, 'dataset:cifar10', 'metric:accuracy', 1, 0, 1, 1, 1);
INSERT INTO boards ("board_id", "family", "task", "dataset", "subset", "split", "metric", "task_id", "dataset_id", "metric_id", "higher_is_better", "linked", "entries", "papers", "results") VALUES ('f958c0eb4447c951', '993e6bb8f93457a2', 'Named Entity Recognition (NER)', 'CoNLL-2003', NULL, 'test', 'Price', 'task:namedentityrecognition', 'dataset:conll03', 'metric:price', 1, 0, 1, 1, 1);
CREATE INDEX boards_family ON boards (family);
CREATE INDEX boards_task ON boards (task_id);
CREATE INDEX boards_dataset ON boards (dataset_id);
CREATE INDEX boards_metric ON boards (metric_id);
CREATE INDEX boards_papers ON boards (papers, entries);
CREATE TABLE entry_rows (
    board_id TEXT NOT NULL,
    rank INTEGER NOT NULL, -- equal values share a rank
    result_id TEXT NOT NULL,
    paper_id TEXT,         -- the paper that the number came from, if it is stored
    title TEXT,
    year INTEGER,
    sources INTEGER NOT NULL, -- how many papers (or imports) print it
    conflict INTEGER NOT NULL,
    PRIMARY KEY (board_id, rank, result_id)
) WITHOUT ROWID;
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('092a4c3c7f6d776d', 1, 'de58b357b808e444', NULL, NULL, NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('092a4c3c7f6d776d', 2, 'de57313c3ef3c71f', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('447bab10e6796418', 1, 'de5c1b95fae36c3e', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('6c7f898882c0e15b', 1, 'de54ac4d5e037826', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('7a6ad9581c9d9dbc', 1, 'de5fcebd7018baf6', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('7a6ad9581c9d9dbc', 2, 'de5fab94e81180d2', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('7a6ad9581c9d9dbc', 3, 'de5233a38550167a', NULL, NULL, NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('7a6ad9581c9d9dbc', 4, 'de50d65854ef60f6', NULL, NULL, NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('7a6ad9581c9d9dbc', 5, 'de5ef308b07be9ec', NULL, NULL, NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('7a6ad9581c9d9dbc', 6, 'de569cf9445f3396', NULL, NULL, NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('86956b7230cf8745', 1, 'de50c164d352c2d7', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('86956b7230cf8745', 2, 'de51555f4b5cab5c', NULL, NULL, NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('a4c29def7020c7c4', 1, 'de56c78ecc5f779a', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('b6c5649aba66e816', 1, 'de5843d7ae3a0ac3', NULL, NULL, NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('ea80d62d0928c7ba', 1, '0e1cd5952c75b688', 'sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', NULL, 1, 0);
INSERT INTO entry_rows ("board_id", "rank", "result_id", "paper_id", "title", "year", "sources", "conflict") VALUES ('f958c0eb4447c951', 1, 'de5c24f3ea15ef28', NULL, NULL, NULL, 1, 0);
CREATE INDEX entry_rows_result ON entry_rows (result_id);
CREATE TABLE conflict_rows (
    board_id TEXT NOT NULL,
    result_id TEXT NOT NULL,       -- a quote
    other_result_id TEXT NOT NULL, -- the original or the other quote that it differs from
    kind TEXT NOT NULL CHECK (kind IN ('original', 'quote')),
    PRIMARY KEY (board_id, result_id, other_result_id)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE paper_search USING fts5(
    paper_id UNINDEXED, title, authors, abstract, tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO paper_search ("paper_id", "title", "authors", "abstract", rowid) VALUES ('sha:ebecdad4778e8f27', 'AshNet: A Fictional Tagger and Forecaster', 'Ada Ash', 'We propose AshNet for named entity recognition and time series forecasting. We evaluate AshNet on CoNLL-2003 and ETTh1.', 1);
CREATE VIRTUAL TABLE section_search USING fts5(
    text, content = 'sections', content_rowid = 'id', tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO section_search ("text", rowid) VALUES ('We propose AshNet for named entity recognition and time series forecasting. We evaluate AshNet on CoNLL-2003 and ETTh1.', 1);
INSERT INTO section_search ("text", rowid) VALUES ('', 2);
CREATE VIRTUAL TABLE entity_search USING fts5(
    entity_id UNINDEXED, type UNINDEXED, name, wordings, forms,
    tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:ashnet', 'method', 'AshNet', 'AshNet', 'ashnet', 1);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:fictionaltaggerandforecaster', 'method', 'Fictional Tagger and Forecaster', 'Fictional Tagger and Forecaster', 'fictionaltaggerandforecaster', 2);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('task:namedentityrecognition', 'task', 'Named Entity Recognition (NER)', 'Named Entity Recognition (NER)
named entity recognition', 'namedentityrecognitionner
namedentityrecognition', 3);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('task:timeseriesforecasting', 'task', 'Time Series Forecasting', 'Time Series Forecasting
time series forecasting', 'timeseriesforecasting', 4);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('dataset:conll03', 'dataset', 'CoNLL-2003', 'CoNLL 2003 (English)
CoNLL-2003', 'conll2003english
conll2003
conll 2003 english
conll 2003', 5);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('dataset:etth1', 'dataset', 'ETTh1', 'ETTh1', 'etth1
etth 1', 6);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:yewnet', 'method', 'YewNet', 'YewNet', 'yewnet', 7);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:f1', 'metric', 'F1', 'F1', 'f1
f 1', 8);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:oaknet', 'method', 'OakNet', 'OakNet', 'oaknet', 9);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:elmnet', 'method', 'ElmNet', 'ElmNet', 'elmnet', 11);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('dataset:etth196multivariate', 'dataset', 'ETTh1 (96) Multivariate', 'ETTh1
ETTh1 (96) Multivariate', 'etth1
etth196multivariate
etth 1
etth 196 multivariate', 12);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:mse', 'metric', 'MSE', 'MSE', 'mse', 13);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:mae', 'metric', 'MAE', 'MAE', 'mae', 14);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:energy-j', 'metric', 'Energy (J)', 'Energy (J)', 'energyj', 15);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:price', 'metric', 'Price', 'Price', 'price', 16);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:a-second-tagged', 'metric', 'Tagged a second', 'Tagged a second', 'taggedasecond', 17);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('method:yewnetlarge', 'method', 'YewNet large', 'YewNet large', 'yewnetlarge', 18);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('dataset:etth1192multivariate', 'dataset', 'ETTh1 (192) Multivariate', 'ETTh1
ETTh1 (192) Multivariate', 'etth1
etth1192multivariate
etth 1
etth 1192 multivariate', 19);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:a-cents-page', 'metric', 'Cents a page', 'Cents a page
Price', 'centsapage
price', 20);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('metric:accuracy', 'metric', 'Accuracy', 'Accuracy', 'accuracy', 22);
INSERT INTO entity_search ("entity_id", "type", "name", "wordings", "forms", rowid) VALUES ('dataset:cifar10', 'dataset', 'CIFAR-10', 'CIFAR-10', 'cifar10
cifar 10', 23);
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO settings ("name", "value") VALUES ('link_version', '487679dd1dac62ec');
INSERT INTO settings ("name", "value") VALUES ('model', '');
CREATE TABLE pending (kind TEXT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (kind, id)) WITHOUT ROWID;
CREATE TABLE revisions (revision INTEGER PRIMARY KEY, token TEXT NOT NULL);
INSERT INTO revisions ("revision", "token") VALUES (0, '0ad8e4888914451c');
INSERT INTO revisions ("revision", "token") VALUES (1, 'c1f7cbabd826a436');
INSERT INTO revisions ("revision", "token") VALUES (2, '62c199bc2390901b');
INSERT INTO revisions ("revision", "token") VALUES (3, '694f99a702d0d60e');
INSERT INTO revisions ("revision", "token") VALUES (4, 'e39497d7d4de228f');
INSERT INTO revisions ("revision", "token") VALUES (5, 'c45716cd94992eec');
INSERT INTO revisions ("revision", "token") VALUES (6, '5adb9c1f693af527');
INSERT INTO revisions ("revision", "token") VALUES (7, '0419090e5b09bdf4');
INSERT INTO revisions ("revision", "token") VALUES (8, '7303544f5ae71da4');
INSERT INTO revisions ("revision", "token") VALUES (9, '27b2a3370a8121d9');
INSERT INTO revisions ("revision", "token") VALUES (10, 'c8301450e04f01d4');
INSERT INTO revisions ("revision", "token") VALUES (11, '352a5f4b757df466');
INSERT INTO revisions ("revision", "token") VALUES (12, 'c92d6910cd595406');
INSERT INTO revisions ("revision", "token") VALUES (13, '64eb032a933db4fb');
INSERT INTO revisions ("revision", "token") VALUES (14, '05b7ea56849969a9');
INSERT INTO revisions ("revision", "token") VALUES (15, '453305fd29635e8e');
INSERT INTO revisions ("revision", "token") VALUES (16, 'dbbf0164ebf79a46');
INSERT INTO revisions ("revision", "token") VALUES (17, '7abdb9ed84cc6abd');
CREATE TABLE changes (
    kind TEXT NOT NULL,    -- paper ('' for imported scores), board, entity, or ito (id '')
    id TEXT NOT NULL,
    revision INTEGER NOT NULL,
    PRIMARY KEY (kind, id)
) WITHOUT ROWID;
INSERT INTO changes ("kind", "id", "revision") VALUES ('ito', '', 3);
INSERT INTO changes ("kind", "id", "revision") VALUES ('paper', '', 4);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:firnet', 9);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', '092a4c3c7f6d776d', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', '3f50c92442703102', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', '447bab10e6796418', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', '6c7f898882c0e15b', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', '7a6ad9581c9d9dbc', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', '86956b7230cf8745', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', 'a4c29def7020c7c4', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', 'b6c5649aba66e816', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', 'ea80d62d0928c7ba', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('board', 'f958c0eb4447c951', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'dataset:barkbench', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'dataset:cifar10', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'dataset:conll03', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'dataset:etth1', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'dataset:etth1192multivariate', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'dataset:etth196multivariate', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:ashnet', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:elmnet', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:fictionaltaggerandforecaster', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:oaknet', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:yewnet', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'method:yewnetlarge', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:a-cents-page', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:a-second-tagged', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:accuracy', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:energy-j', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:f1', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:mae', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:mse', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'metric:price', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'task:namedentityrecognition', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('entity', 'task:timeseriesforecasting', 17);
INSERT INTO changes ("kind", "id", "revision") VALUES ('paper', 'sha:ebecdad4778e8f27', 17);
CREATE INDEX changes_revision ON changes (revision);
CREATE VIEW papers AS
SELECT paper_id, title, authors, year, arxiv_id, doi, version, source_path, sha256
FROM paper_rows;
CREATE VIEW sources AS
SELECT source_path, paper_id, format, reader, status, error, sha256
FROM source_rows;
CREATE VIEW cells AS
SELECT c.paper_id, p.source_path, c.table_id, c."row", c.col, c.text, c.bold
FROM cell_rows c JOIN paper_rows p USING (paper_id);
CREATE VIEW entities AS
SELECT entity_id, type, name, pwc_id, ito_path, papers
FROM entity_rows;
CREATE VIEW paper_entities AS
SELECT u.paper_id, u.entity_id, e.type, e.name, u.mentions, u.salient
FROM entity_uses u JOIN entity_rows e USING (entity_id)
WHERE u.paper_id != '';
CREATE VIEW ito_paths AS
SELECT entity_id, path, ito_id
FROM ito_path_rows;
CREATE VIEW mentions AS
SELECT paper_id, section, start, "end", text, type, entity_id, salient
FROM mention_rows JOIN entity_uses USING (paper_id, entity_id);
CREATE VIEW relations AS
SELECT
    r.paper_id, t.name AS task, d.name AS dataset, m.name AS metric, a.name AS method,
    r.confidence, r.task_id, r.dataset_id, r.metric_id, r.method_id
FROM relation_rows r
LEFT JOIN entity_rows t ON t.entity_id = r.task_id
LEFT JOIN entity_rows d ON d.entity_id = r.dataset_id
LEFT JOIN entity_rows m ON m.entity_id = r.metric_id
LEFT JOIN entity_rows a ON a.entity_id = r.method_id;
CREATE VIEW paper_references AS
SELECT paper_id, key, text, title, authors, year, arxiv_id, doi, cited_paper_id
FROM reference_rows
WHERE paper_id != '';
CREATE VIEW citations AS
SELECT DISTINCT paper_id, cited_paper_id
FROM reference_rows
WHERE paper_id != '' AND cited_paper_id IS NOT NULL;
CREATE VIEW results AS
SELECT
    r.result_id, r.task, r.dataset, r.subset, r.split, r.metric, r.method, r.setting, r.params,
    r.value, r.spread, r.printed,
    r.task_text, r.dataset_text, r.metric_text, r.method_text,
    r.role, r.ablation, r.headline, r.confidence,
    r.board_id, r.linked, t.pwc_id AS pwc_task, d.pwc_id AS pwc_dataset, m.pwc_id AS pwc_method,
    t.ito_path,
    r.paper_id, coalesce(p.source_path, i.source_path) AS source_path,
    r.table_id, r."row", r.col, r.page, r.box, r.sentence,
    c.title AS cited_title, c.year AS cited_year, c.cited_paper_id, r.origin_result_id,
    r.task_id, r.dataset_id, r.metric_id, r.method_id, r.scaled, r.entry_id,
    r.section, r.part, r.cited_key, c.authors AS cited_authors, c.arxiv_id AS cited_arxiv_id,
    c.doi AS cited_doi, r.corrected, r.confirmed
FROM result_rows r
LEFT JOIN paper_rows p ON p.paper_id = r.paper_id
LEFT JOIN imported_scores i ON i.result_id = r.result_id
LEFT JOIN reference_rows c ON c.paper_id = coalesce(r.paper_id, '') AND c.key = r.cited_key
LEFT JOIN entity_rows t ON t.entity_id = r.task_id
LEFT JOIN entity_rows d ON d.entity_id = r.dataset_id
LEFT JOIN entity_rows m ON m.entity_id = r.method_id;
CREATE VIEW leaderboards AS
SELECT
    b.board_id, b.task, b.dataset, b.subset, b.split, b.metric, b.higher_is_better,
    e.rank, r.method, r.setting, r.params, r.scaled AS value, r.printed, r.role,
    e.paper_id, e.title, e.year, e.result_id,
    b.task_id, b.dataset_id, b.metric_id, r.method_id,
    CASE WHEN r.scaled = r.value THEN r.spread ELSE round(r.spread * r.scaled / r.value, 10) END
        AS spread,
    r.confidence, r.headline, e.sources, e.conflict, r.paper_id AS evidence_paper_id
FROM boards b
JOIN entry_rows e ON e.board_id = b.board_id
JOIN result_rows r ON r.result_id = e.result_id AND r.entry_id = e.result_id;
CREATE VIEW conflicts AS
SELECT
    b.board_id, b.task, b.dataset, b.subset, b.split, b.metric, c.kind, r.method, r.setting,
    r.scaled AS value, r.paper_id, c.result_id,
    o.scaled AS other_value, o.paper_id AS other_paper_id, c.other_result_id
FROM conflict_rows c
JOIN boards b ON b.board_id = c.board_id
JOIN result_rows r ON r.result_id = c.result_id
JOIN result_rows o ON o.result_id = c.other_result_id;
CREATE VIEW corrections AS
SELECT
    c.correction_id, c.action, coalesce(a.paper_id, c.paper_id) AS paper_id,
    (SELECT min(result_id) FROM correction_matches m WHERE m.correction_id = c.correction_id)
        AS result_id,
    c.action IN ('same', 'remove')
        OR EXISTS (SELECT 1 FROM correction_matches m WHERE m.correction_id = c.correction_id)
        AS applies,
    c.original, c.changes, c.note, c.created_at
FROM correction_rows c
LEFT JOIN paper_aliases a ON a.alias = c.paper_id;
