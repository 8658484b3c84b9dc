// Every value is made up. Each secret stands between « and », and exactly that must become `[masked]`.
const WORD = "Tr4mK9wQz2Lp";
const HEX = "7c1e90ab44d25f83e6b0a9d1c3f7582e";
const BODY = "q8Zr3Vn5Kd1Xw7Lb9Tc2Hs6Jm4Fy0Pg8Ue3A";
const KEY_LINE = `MIIE${BODY}/${BODY.slice(0, 23)}`;
const BEGIN = `-----BEGIN RSA ${"PRIVATE"} KEY-----`;
const END = BEGIN.replace("BEGIN", "END");

const lines = (text: string): string[] => text.trim().split("\n");
const { raw } = String;

const PREFIXES = `sk- sk-ant-api03- sk-proj- sk-or-v1- sk_live_ sk_test_ rk_live_ ghp_ gho_ ghs_ github_pat_ glpat- xoxb-
  xapp- npm_ pypi- hf_ gsk_ xai- pplx- r8_ whsec_ shpat_ dop_v1_ dckr_pat_ lin_api_ sbp_ tskey-auth- GOCSPX- AIza ya29.
  hvs.`;

/** Known by their shape alone. */
export const TOKENS: readonly string[] = [
  ...PREFIXES.split(/\s+/).map((prefix) => prefix + BODY),
  `AKIA${BODY.toUpperCase().slice(0, 16)}`,
  `eyJ${BODY}.${BODY}.${BODY}`,
  `SG.${BODY.slice(0, 22)}.${BODY}`,
  `dapi${HEX}`,
];

export const SECRETS: Readonly<Record<string, readonly string[]>> = {
  tokens: [
    ...TOKENS.map((token) => `use «${token}».`),
    raw`"first\n«ghp_${BODY}»\nthird"`,
    raw`"\u001b[32m«ghp_${BODY}»"`,
    `?next=a%3D«ghp_${BODY}»&b=1`,
    `키는«ghp_${BODY}»입니다`,
    `https://api.telegram.example/bot123456789:«AA${BODY.slice(0, 33)}»/getMe`,
  ],
  "passwords in other languages": [
    `Passwort: «${WORD}» bitte`,
    `DB_KENNWORT=«${WORD}»`,
    `{"contraseña": "«${WORD}»"}`,
    `Mot de passe : «${WORD}»`,
    `Пароль: «${WORD}»`,
    `비밀번호: «${WORD}»입니다`,
    `パスワード：«${WORD}»`,
    `密码：«${WORD}»，谢谢`,
  ],
  "a .pgpass line of a tunnel": [`localhost:15432:shop:admin:«${WORD}»`],
  "private keys": [
    `${BEGIN}\n«${KEY_LINE}»\n«${KEY_LINE}»\n«Zg==»\n${END}\nnext`,
    `${BEGIN}\r\n«${KEY_LINE}»\r\n${END}`,
    `${BEGIN}\n«${KEY_LINE}»\n«MIIE»`,
    `${BEGIN}\n«${KEY_LINE}»\n… and the rest was cut off`,
    `${BEGIN}\n«Proc-Type: 4,ENCRYPTED»\n«DEK-Info: AES-128-CBC,${HEX}»\n\n«${KEY_LINE}»\n${END}`,
    `  1→${BEGIN}\n  «2→${KEY_LINE}»\n  «3→»${END}`,
    raw`"${BEGIN}«\n${KEY_LINE}\n${KEY_LINE}\n»${END}\n"`,
    `${BEGIN}\n«MIIEvQIBADAN»\n${END}`,
  ],
  variables: lines(raw`
DB_PASSWORD=«83920174»
DB_PASSWORD=«swordfish» npm start
DB_PASSWORD='«$uperS3cret!x»'
DB_PASSWORD="«correct horse battery staple»" && run
DB_PASSWORD="«a \"quoted\" part»"
DB_PASSWORD=«p@ss;w0rd&more»
DB_PASSWORD=«it's»
DB_PASSWORD=«!Xy(9k»
DB_PASSWORD=«pässwörd»
DB_PASSWORD=«password»
DB_PASSWORD="«the key to my heart»"
DB_PASSWORD=«your_dog1»
DB_PASSWORD=«1.2.3abc»
DB_PASSWORD=«two\ words»
PASS=«swordfish»
MNEMONIC="«apple river stone»"
export PGPASSWORD=«swordfish»; psql
MYSQL_PWD=«swordfish» mysql
SSHPASS=«swordfish» sshpass -e ssh box
DB_PASS=«swordfish»
SMTP_PW=«swordfish»
DB_PASSWORD_PROD=«swordfish»
DB_PASSWORD_REPLICA=«swordfish»
GPG_PASSPHRASE=«swordfish»
JWT_SECRET=«changeme»
SECRET_KEY=«django-insecure-a(b)c#d»
SECRET_KEY_BASE=«${HEX}»
AWS_SECRET_ACCESS_KEY=«/${BODY}+a»
AZURE_OPENAI_KEY=«${HEX}»
STRIPE_KEY=«${WORD}»
APP_KEY=«base64:${BODY}=»
KEY=«${HEX}»
API_TOKEN=«12345678»
GH_TOKEN=«swordfish»
GITHUB_PAT=«${HEX}»
REDISCLI_AUTH=«${WORD}»
HEROKU_API_KEY=«0b6f3c1e-52aa-4d07-9c1b-7e2f8a6d4c90»
docker run -e POSTGRES_PASSWORD=«postgres» -e "API_KEY=«${HEX}»" image
$env:API_KEY = "«${WORD}»"
set DB_PASSWORD=«swordfish»
setx API_KEY «${WORD}»
set -gx API_KEY «swordfish»
ENV DB_PASSWORD «swordfish»
API_KEY ?= «${WORD}»
DB_PASSWORD = «swordfish»
${"$"}{DB_PASSWORD:-«swordfish»}
//registry.example/:_authToken=«${WORD}»
spring.datasource.password=«swordfish»
java -Ddb.password=«swordfish» -jar app.jar
helm install --set auth.rootPassword=«swordfish» db`),
  "configuration files": [
    ...lines(raw`
POSTGRES_PASSWORD: «supersecretpw»
  password: «swordfish»
  password: «Hunter2»
  password: «MySecretPassword»
  password: «123456»
  password: «my_dog_rex» # rotate
  password: «correct horse battery staple»
  - password: '«it''s mine»'
  client-secret: «${WORD}»
  client-key-data: «${KEY_LINE}»
  token: «${HEX}»
    12→  password: «swordfish»
+  password: «swordfish»
password = «swordfish»
password = "«swordfish»"
aws_secret_access_key = «${BODY}»
{"user":"a","password":"«swordfish»","port":1}
{"password": «83920174», "a": 1}
{"apiKey": "«abcdef»"}
{"access_token":"«abcdef»","token_type":"bearer"}
{"auths":{"r":{"auth":"«${BODY}»"}}}
{\"password\":\"«two words»\",\"a\":1}
{\\\"password\\\":\\\"«swordfish»\\\"}
"A=1\nDB_PASS=«swordfish»\nB=2"
{"name": "DB_PASSWORD", "value": "«swordfish»"}
ParameterKey=DBPassword,ParameterValue=«swordfish»
<password>«two words»</password>
<db:Password><![CDATA[«swordfish»]]></db:Password>
<user name="a" password="«swordfish»"/>
<add key="ApiKey" value="«${WORD}»" />
<string name="api_key">«${WORD}»</string>
  password: «my.dog.rex1»
  password: «!Xy7abc»
psk="«${WORD}»"
<wsse:Password Type="text">«swordfish»</wsse:Password>
<key>password</key><string>«swordfish»</string>
requirepass «swordfish»
machine git.example login me password «swordfish»`),
    "- name: DB_PASSWORD\n  value: «swordfish»\n- name: PORT\n  value: 80",
    "password: |\n  «first line»\n  «second line»\nuser: me",
    "machine git.example\n  login me\n  password «swordfish»\n",
    "A=1\r\nDB_PASSWORD=«swordfish»\r\nB=2\r\n",
    "\ufeffpassword: «swordfish»",
  ],
  "connection strings and URLs": lines(raw`
postgres://app:«swordfish»@db/x
postgres://app:«p@ss/w0rd»@db:5432/x
postgres://app:«ab/c#d»@db/x
redis://:«${WORD}»@db
mongodb+srv://me%40x:«83920174»@cluster.example/?w=1
smtp://me@mail.example:«swordfish»@smtp.example
"https:\/\/me:«swordfish»@h.example"
https://«${HEX}»@git.example/r.git
https://«${HEX}»:«x-oauth-basic»@git.example
app:«swordfish»@tcp(db:3306)/x
jdbc:oracle:thin:scott/«tiger»@db:1521
Server=db;Uid=sa;Pwd=«swordfish»;Database=x
Server=db;User Id=sa;Password=«swordfish»;
AccountName=a;AccountKey=«${BODY}==»;EndpointSuffix=b
host=db user=me password=«swordfish» dbname=x
https://h.example/?user=a&password=«swordfish»&next=1
https://h.example/?api_key=«${WORD}»
https://h.example/?key=«${HEX}»&q=1
https://h.example/#access_token=«${WORD}»&state=1
https://h.example/a?sv=1&sig=«${BODY}%3D»
https://h.example/a?X-Amz-Signature=«${HEX}»
https://h.example/?next=password%3D«swordfish»%26a
https://hooks.slack.com/services/«T0001/B0002/${BODY}»
https://discord.example/api/webhooks/123456789012345678/«${BODY}»`),
  headers: lines(`
Authorization: Basic «dTpw»
Authorization: Bearer «swordfish»
Authorization: «${HEX}»
curl -H 'authorization: token «${HEX}»' h
{"Proxy-Authorization": "Basic «${BODY}»"}
headers.set("Authorization", "Bearer «abcdef»")
send bearer «${BODY}» along
curl -H "X-Api-Key: «${HEX}»" h
curl -H "x-api-key: «swordfish»" h
PRIVATE-TOKEN: «${WORD}»
Ocp-Apim-Subscription-Key: «${HEX}»
curl -H "Cookie: «theme=dark; sid=${HEX}»" h
Cookie: «a=; sid="${HEX}"; b=1»
document.cookie = "«sid=${HEX}»"
Set-Cookie: «sid=abc; HttpOnly»
curl --cookie "«sid=${WORD}»" h
curl -b "«sid=${WORD}»" h`),
  commands: [
    ...lines(`
mysql --password «swordfish» db
mysql --password=«swordfish» db
mysql -u root -p«swordfish» db
mysqldump -h db -uroot -p'«two words»' db
vercel --token «${HEX}»
tool --api-key "«${WORD}»" --verbose
tool --client-secret «swordfish»
tool -password «swordfish»
keytool -list -storepass «changeit»
["mysql", "--password", "«swordfish»"]
curl -u admin:«swordfish» https://h.example
curl -su 'admin:«two words»' h
curl --user=admin:«swordfish» h
curl -u «${HEX}»: h
http -a me:«swordfish» h
sshpass -p «swordfish» ssh -p 22 box
sshpass -p'«swordfish»' scp a b:
redis-cli -h db -a «swordfish» ping
redis-cli AUTH «swordfish»
mongosh -u me -p «swordfish»
docker login -u me -p «swordfish» registry.example
echo «${WORD}» | docker login -u me --password-stdin
az login --service-principal -u app -p «swordfish»
sqlcmd -S db -U sa -P «swordfish»
ldapsearch -D cn=me -w «swordfish»
unzip -P «swordfish» a.zip
openssl enc -aes-256-cbc -k «swordfish»
openssl pkcs12 -export -passout pass:«swordfish»
ssh-keygen -t ed25519 -N "«two words»"
htpasswd -bc .htpasswd me «swordfish»
htpasswd -nbB me «swordfish»
echo "me:«swordfish»" | sudo chpasswd
gh secret set DEPLOY --body «swordfish»
kubectl create secret generic db --from-literal=pin=«swordfish»
aws configure set aws_secret_access_key «${HEX}»
aws ssm put-parameter --name /a --value «swordfish» --type SecureString
aws secretsmanager create-secret --name a --secret-string «swordfish»
npm config set //registry.example/:_authToken «${WORD}»
git config github.token «${HEX}»
curl -d '{"a":"b; c"}' -u admin:«swordfish» h
mysql -u root -p «${WORD}»
tool --password «SWORDFISH»
docker login -p«swordfish» r
twine upload -u me -p «swordfish»
kubectl create secret generic db --from-literal=user=«root» --from-literal=pin=«1234»
gh auth login --with-token <<< «${HEX}»
smbclient -U me%«swordfish» //h/share
rabbitmqctl add_user me «swordfish»
ConvertTo-SecureString "«swordfish»" -AsPlainText
vault login «${WORD}»`),
    "curl https://h.example \\\n  -u admin:«swordfish» \\\n  -d a=1",
    "tool --token \\\n  «swordfish»",
  ],
  "more programs and their files": lines(`
OPENAI_KEY=«plainword»
export STRIPE_KEY="«plainword»"
db.example:5432:app:me:«swordfish»
echo "localhost:5432:*:postgres:«swordfish»" >> ~/.pgpass
*:*:*:postgres:«${WORD}»
wget --http-password=«swordfish» h
wget --user me --password «swordfish» h
gpg --batch --passphrase «swordfish» -d a.gpg
mysqladmin -u root password «${WORD}»
mysqladmin -u root password '«swordfish»'
sqlplus scott/«${WORD}»@db
sqlplus -s scott/«tiger»@//db:1521/x
nmcli dev wifi connect Home password «${WORD}»
nmcli dev wifi connect Home password "«swordfish»"
wpa_passphrase Home «swordfish»
security add-generic-password -a me -s app -w «swordfish»
security unlock-keychain -p «swordfish» login.keychain
cqlsh -u me -p «swordfish»
cypher-shell -u neo4j -p «swordfish»
NEO4J_AUTH=«neo4j/${WORD}»
cf login -u me -p «swordfish»
influx -username me -password «swordfish»
mc alias set s3 https://h.example me «${WORD}»
kubectl config set-credentials me --token=«${WORD}»
heroku config:set SESSION_SECRET=«swordfish»
fly secrets set DATABASE_PASSWORD=«swordfish»
terraform apply -var 'db_password=«swordfish»'
terraform apply -var="admin_password=«swordfish»"
TF_VAR_db_password=«swordfish» terraform plan
ansible-playbook -e "ansible_become_pass=«swordfish»" a.yml
ansible_ssh_pass: «swordfish»
RABBITMQ_DEFAULT_PASS=«guest»
docker build --build-arg NPM_TOKEN=«${WORD}» .
mount -t cifs //h/s /mnt -o username=me,password=«swordfish»,vers=3
xfreerdp /u:me /p:«swordfish» /v:h
curl -d "username=me&password=«swordfish»" h
curl -F password=«swordfish» h
curl -d client_secret=«${WORD}» h
curl -H "X-Auth-Token: «${WORD}»" h
curl -H "DD-API-KEY: «${HEX}»" h
curl -H "apikey: «${HEX}»" h
curl --oauth2-bearer «${WORD}» h
http GET h Authorization:"Bearer «${WORD}»"
git -c http.extraHeader="Authorization: Basic «dTpwYXNz»" fetch
git clone https://oauth2:«${WORD}»@git.example/r.git
SENTRY_DSN=https://«${HEX}»@o1.ingest.example/1
ngrok config add-authtoken «${HEX}»
ngrok authtoken «${HEX}»
wandb login «${HEX}»
snyk auth «${HEX}»
cargo login «${HEX}»
doctl auth init -t «${HEX}»
dotnet nuget push a.nupkg -k «${HEX}»
dotnet user-secrets set "Db:Password" "«swordfish»"
poetry config pypi-token.pypi «${HEX}»
vault kv put secret/db password=«swordfish»
printf '«swordfish»' | sudo -S ls
printf '%s' "«${WORD}»" | docker login --password-stdin
sudo -S ls <<< "«swordfish»"
echo «${WORD}» | wrangler secret put API
echo -n «${WORD}» | gcloud secrets create a --data-file=-
echo -n 'admin:«${WORD}»' | base64
redis-cli CONFIG SET requirepass «swordfish»
ALTER USER me PASSWORD '«swordfish»';
db.createUser({ user: "me", pwd: "«swordfish»" })
db.auth("me", "«swordfish»")
smtp.login("me", "«${WORD}»")
ENCRYPTION_KEY=«plainword»
DB_PASSWORD2=«swordfish»
ADMIN_PIN=«839201»`),
  SQL: lines(`
CREATE USER a WITH PASSWORD '«swordfish»';
alter role a with encrypted password '«two words»';
CREATE USER a IDENTIFIED BY '«swordfish»';
ALTER USER a IDENTIFIED WITH mysql_native_password BY '«swordfish»';
CREATE LOGIN a WITH PASSWORD = N'«swordfish»';
SET PASSWORD FOR a = '«swordfish»';
SET PASSWORD = PASSWORD('«swordfish»');
CREATE USER a IDENTIFIED BY «swordfish»;
UPDATE users SET password='«swordfish»' WHERE id=1`),
  "source code": lines(`
const password = "«swordfish»";
const password: string = '«swordfish»';
const token = \`«${WORD}»\`;
apiKey := "«swordfish»"
'password' => '«swordfish»',
connect(user="me", password="«swordfish»")
SECRET_KEY = b"«swordfish»"
session({ secret: "«keyboard cat»" })
{ user: "me", pass: "«${WORD}»" }
os.environ["OPENAI_API_KEY"] = "«${WORD}»"
openai_key = "«${HEX}»"
define('DB_PASSWORD', '«swordfish»');
os.getenv("DB_PASSWORD", "«swordfish»")
process.env.JWT_SECRET || "«swordfish»"
requests.get(url, auth=("me", "«swordfish»"))
source.setPassword("«swordfish»");
#define WIFI_PASSWORD "«swordfish»"`),
  prose: lines(`
API key: «${HEX}»
The password is «${WORD}» for now
my password is "«two words»"
use the token «${HEX}» to log in
Password for me: «${WORD}»
| password | «${WORD}» |
**Password:** «${WORD}»
Password: \`«swordfish»\`
log in with user: me, password: «hunter2» and look`),
};

export const ORDINARY: Readonly<Record<string, readonly string[]>> = {
  "talk of passwords in other languages": [
    "Passwort: erforderlich",
    "비밀번호: 8자 이상",
    "密码：至少8位",
    "senha = input()",
  ],
  "hashes, ids, versions and paths": lines(`
commit ${HEX}01234567 and sha256:${HEX}${HEX}
019fd93b-050c-7a80-b1c2-6d4e5f708192, 20260807T081220-b0ae2b and mux-fresh-call-0123456789abcdef01234567
the risk-assessment-for-the-2027-budget, task-0123456789abcdefghijklmn and sk-learn-compatible-estimators
git checkout sk-1234-fix-the-login-redirect
npm_config_registry_mirror_address, hf_hub_download_with_retries and -----BEGIN CERTIFICATE-----
"jsonwebtoken": "^9.0.2", "@aws-sdk/credential-provider": "3.1.0", "generate-password": "1.7.1"
PWD=/home/dev/app OLDPWD=/Users/Dev
PASSWORD_FILE=/run/secrets/db TOKEN_URL=https://h.example/token
GOOGLE_APPLICATION_CREDENTIALS=./key2.json SSH_AUTH_SOCK=/tmp/ssh-x1Y2z3/agent.1
private_key: ~/.ssh/id_ed25519
cacheKey: "${HEX}", public_key = "${BODY}", {"key": "${HEX}"}
Idempotency-Key: ${HEX}
session_id: 019fd93b-050c-7a80-b1c2-6d4e5f708192
src/auth/token.ts:12:5 and src/password:14: error and /etc/passwd:root
author: Kim2024 and keyboard=us101intl and monkey: banana123 and bypass=always`),
  "counts and settings": lines(`
max_tokens: 4096, token_count = 1234567, "input_tokens": 120000, MAX_TOKENS=100000
token: 123456
PASSWORD_MIN_LENGTH=12 TOKEN_TTL=86400000
key: value
key=value PRIMARY_KEY=id STORAGE_KEY = "settings"
secretName: db-credentials
PasswordAuthentication no
password: true
credentials: "same-origin", auth: "basic"
id-token: write
secrets: inherit
--- PASS: TestLogin (0.01s)
pass: 12, fail: 0
tokenizer: "cl100k_base", eos_token: "</s>"`),
  "references and placeholders": lines(raw`
API_KEY=$API_KEY DB_PASSWORD="${"$"}{DB_PASSWORD}" TOKEN=$(cat token.txt) PASSWORD=$1
password: ${"$"}{{ secrets.DB_PASSWORD }}
password: "{{ vault_password }}"
password: !secret db_password
DB_PASSWORD=%DB_PASSWORD% API_KEY=<your key> API_KEY=your-api-key API_KEY=... PASSWORD=****
DB_PASSWORD= DB_USER=me
password: ""
postgres://me:${"$"}{PASSWORD}@db and postgres://me:<password>@db
Authorization: Bearer $TOKEN
Authorization: Bearer <token>
curl -u "$USER:$PASSWORD" h
mysql -p"$MYSQL_PWD" db
password=[masked]`),
  "source code": [
    ...lines(`
const token = readToken(file);
secret: process.env.S3_SECRET
interface Login { password: String256; }
  password: string
  password?: string;
  password: Option<String>,
    password: SecretStr
def login(user: str, password: str = None) -> Token:
  password: z.string().min(8),
  password: hashedPassword,
{ password: pw, token: token2 }
connect(user=user, password=password, api_key=key)
client = Client(api_key=os.environ["API_KEY"])
API_KEY = os.getenv("API_KEY")
const API_KEY = config.apiKey;
    self.password = password
    password = new_password
  const password = await ask("Password: ");
log("token=" + token + "&password=" + password);
if (password === other || token == null) return;
tokens.map((token) => token.text);
type={isHidden ? "password" : "text"}
<input type="password" name="password" />
<label for="password">Your secret word</label>
fields = ["password", "email"]
check("password", "too short")
password: "Enter your password"
PASSWORD = "password"
def read(self, name, pwd=None):
contextToken = parent2;
STENCIL_PASS_DEPTH_FAIL: 0x0B95;
const REFERENCE_TOKEN = "__MODULE_REFERENCE__";
const META_KEY = "io.modelcontextprotocol/task";
Token::Identifier(name)
token = SyntaxKind.Utf16Literal;
pem.replace("${BEGIN}", "").replace("${END}", "")
const cookie = request.headers.cookie;`),
    "if not password:\n    raise Missing\n",
    "password:\n  type: string\n",
  ],
  commands: lines(`
mkdir -pv build && ssh -p2222 box
mysql -u root -p db && mkdir -pv out
find . -name mysql -print
sed -i 's/PASSWORD=.*/PASSWORD=/' .env
grep -rn "password=" src
docker pull docker://node:20@sha256:${HEX}
kubectl create configmap app --from-literal=mode=fast
mysql -P3306 -h db
docker run -p 5432:5432 -u 1000:1000 mysql
docker run --name mysql -p3306:3306 image
docker login --password-stdin registry.example
psql --no-password db
gh auth login --with-token < token.txt
gh secret set DEPLOY < key.txt
curl -u admin https://h.example
git push -u origin fix/token-refresh-2
sort --key 2 and tool --token-file token.txt
  --token TOKEN  the token to use
  --password <password>
  --password string   Password for the registry
docker build --secret id=npm,src=.npmrc .
htpasswd -c .htpasswd me
openssl rsa -passin env:PASS`),
  "commands and lines that only look the part": lines(`
SESSION_ID=abc
SORT_KEY=name CACHE_KEY=users PARTITION_KEY=region SSH_KEY=~/.ssh/id_rsa
STORAGE_KEY=settings
TLS_KEY=server.key SSH_KEY=id_ed25519 S3_KEY=reports/a.csv JIRA_KEY=PROJ
const THEME_KEY="theme";
12:30:45:123:ready
src/a.ts:12:5:error:missing
root:x:0:0:root:/root:/bin/bash
fe80:1234:0:1:abcd
git log --author=kim2024 --grep password
npm install passport-jwt@4.0.1 jsonwebtoken
kubectl get secret db-password -o yaml
kubectl create secret tls web --key tls.key --cert tls.crt
gpg --recv-keys 7C1E90AB44D25F83
aws s3api get-object --bucket a --key reports/2027/q1.csv out
ssh-keygen -t ed25519 -N "" -f key
docker compose -p app up mysql
docker exec mysql ls -pl
cp -p mysql.cnf /etc && tar -xzpf mongo.tgz
rg -n "api_key" -g '*.py'
pytest -k test_password_reset2 tests/
git commit -m "fix: token refresh for oauth2"
git commit -m "auth: rotate password hashing to argon2id"
openssl rand -hex 32
read -s -p "Password: " PASSWORD
export GITHUB_TOKEN=$(gh auth token)
az keyvault secret show --name db-password
systemctl status mysql -p ActiveState
cargo login --registry private
pip install tokenizers==0.15.2 keyring==24.3
app.log:1234:ERROR:root:failed
LED_PIN=13
echo https://h.example | base64`),
  URLs: lines(`
open http://localhost:5173?email=bob@example.com
https://example.com:8080/users/@me, git@example.com:team/app.git and ssh://git@example.com
https://registry.example/@scope/name and http://[::1]:80/@me
https://h.example/?code=200&token=&key=name`),
  prose: lines(`
Unexpected token: 'export'
Unexpected token '<' at 1:14
The token: expired. Reset the password: follow the link. Bearer authentication is on.
password: the one that you chose
Password: required
The password is incorrect, and the token is valid for 3600s.
Pass --token to the command, or set API_KEY in your shell.
Enter your password below. The secret is that tests pass: always.
auth: add-2fa-support
Set the cookie: it holds the session.
Store the password sha256 hash and the key ed25519 pair`),
};

export function withSecrets(marked: string): string {
  return marked.replace(/[«»]/g, "");
}

export function withMasks(marked: string): string {
  return marked.replace(/«[^»]*»/g, "[masked]");
}
