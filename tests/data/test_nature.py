import numpy as np
import pandas as pd
import pytest

from scorecard.data.typed.nature import Nature, nature_of
from scorecard.values.columns import NumberColumn, TextColumn

AMOUNTS = NumberColumn(np.arange(100.0))
PROHIBITED = {
    "sex": "SEX CODE_GENDER GENDERCODE custsex SEXCD isMale Género CODSEXO TP_SEXO sexe genre Geschlecht 客户性别",
    "race": "Race1 applicant_ethnicity afam raza COR_RACA Hautfarbe etnia black 民族",
    "religion": "religion RELIGIAO Konfession religione 宗教信仰",
    "national origin": "foreign_worker NACIONALIDADE nationalité Staatsangehörigkeit cittadinanza native.country 国籍",
    "place of birth": "STATE_OF_BIRTH birthplace LUGAR_NAC naturalidade lieu_naissance Geburtsort comune_nascita 籍贯",
    "marital status": (
        "MARRIAGE maritalStatus NAME_FAMILY_STATUS MARSTAT single ESTCIV edo_civil Situation_familiale SITFAM "
        "Familienstand FAMSTAND stato_civile 婚姻状况"
    ),
    "public assistance": "public_assistance on_welfare BOLSA_FAMILIA aide_sociale Bürgergeld assegno_sociale 是否低保",
    "disability": "is_disabled discapacidad deficiência handicapé Schwerbehinderung disabilità 残疾",
    "pregnancy": "pregnant embarazada gestante enceinte schwanger gravidanza 怀孕",
}
ORDINARY = """
trace_id sector generation Essex Middlesex_branch terraced foreign_transactions repayment_term racing_spend grace_period
embrace average mortgage usage stage vintage_car percentage coverage agent agency_code age_oldest_tr account_age CLAGE
vehicle_age loan_age black_list white_goods single_payment single_family family_income family_size civil_judgments
civil_servant market_status origination_channel origin_system original_balance national_id international_txn statement
real_estate estate_value state_pension employment_status residential_status home_ownership spouse_income dependants
general_ledger manager manual_review mail_flag email social_media assistance_plan benefit_ratio autopay_disabled
senior_citizen_discount bureau_score installment_rate_in_percentage other_installment_plans savings_rate job_grade
ingresos antiguedad_laboral estado_cuenta estado_credito sector_economico tipo_vivienda generacion gastos_generales
cuota plazo deuda_total nivel_educativo ocupacion cargas_familiares ingreso_familiar razon_social capital_social moneda
origen_fondos num_consultas propiedad renda_familiar cor_veiculo tempo_emprego escolaridade morada profissao parcelas
tipo_residencia qtd_dependentes razao_social natureza_ocupacao unidade praca genre_de_credit revenu_mensuel anciennete
situation_professionnelle situation_logement raison_sociale responsabilite_civile etat_compte nb_enfants duree apport
Einkommen Beschäftigungsdauer Wohnsituation Kontostand Laufzeit Verwendungszweck Familieneinkommen Fahrzeugalter Strasse
Branche Rate_offen Terrasse Haushaltsgröße reddito anzianita_lavorativa stato_pratica ragione_sociale settore possesso
genere_prodotto nucleo_familiare professione durata meta beta
收入 工龄 负债率 信用卡负债 教育 行业类别 性质 车龄 民营企业 家庭收入
"""


def text(shares):
    return TextColumn(np.repeat(np.arange(len(shares)), list(shares.values())), tuple(shares))


def evenly(levels):
    return text(dict.fromkeys(levels.split("|"), 50))


@pytest.mark.parametrize(("basis", "names"), PROHIBITED.items(), ids=PROHIBITED)
def test_a_prohibited_basis_is_known_by_its_name(basis, names):
    found = {name: nature_of(name, AMOUNTS).prohibited for name in names.split()}
    assert found == dict.fromkeys(found, f"Its name says {basis}")


def test_ordinary_names_pass():
    assert [name for name in ORDINARY.split() if nature_of(name, AMOUNTS) != Nature()] == []


@pytest.mark.parametrize(
    ("levels", "basis"),
    [
        *((levels, "sex") for levels in ("Male|Female", "M|F|XNA", "Masculino|Femenino", "männlich|weiblich", "男|女")),
        *((levels, "sex") for levels in ("Mr|Mrs|Miss|Dr", "male : single|female : divorced/married")),
        *((levels, "marital status") for levels in ("married|divorced", "Marié(e)|Célibataire|Autre", "已婚|未婚")),
        ("White|Black|Asian|Other", "race"),
        ("Católica|Evangélica", "religion"),
        ("citizen|non-citizen", "national origin"),
        ("salary|pension|welfare", "public assistance"),
    ],
)
def test_a_prohibited_basis_is_known_by_its_values(levels, basis):
    assert nature_of("x7", evenly(levels)).prohibited.endswith(f"say {basis}")


@pytest.mark.parametrize(
    ("name", "levels"),
    [
        *(("x7", levels) for levels in ("single|joint", "Single family|Single unit", "H|M|L", "A|B|C|D|E|F|M", "Y|N")),
        *(("x7", levels) for levels in ("white|black|red|silver", "Asian|European", "welfare officer|driver")),
        ("pay_frequency", "M|W"),
        ("phone_type", "M|F"),
    ],
)
def test_ordinary_values_pass(name, levels):
    assert not nature_of(name, evenly(levels)).prohibited


def test_a_handful_of_rows_do_not_make_a_column_prohibited():
    assert not nature_of("income_type", text({"working": 900, "pension": 95, "maternity leave": 5})).prohibited


@pytest.mark.parametrize("name", ["zip_code", "CEP", "city", "addr_state", "State", "census_tract", "Wohnort", "城市"])
def test_a_place_is_a_possible_proxy_and_not_prohibited(name):
    nature = nature_of(name, AMOUNTS)
    assert (bool(nature.proxy), nature.prohibited) == (True, "")


def test_the_public_files_hold_just_these_prohibited_columns_and_ages(shared):
    natures = {}
    for file in (shared / "data").glob("*.csv*"):
        for name, cells in pd.read_csv(file, nrows=500).items():
            codes, levels = pd.factorize(cells.astype("string"))
            column = NumberColumn(cells.to_numpy(float)) if cells.dtype.kind in "if" else TextColumn(codes, (*levels,))
            natures[name] = nature_of(name, column)
    assert {name for name, nature in natures.items() if nature.prohibited} == {
        *("foreign_worker", "SEX", "MARRIAGE", "CODE_GENDER", "NAME_FAMILY_STATUS", "afam", "single")
    }
    assert {name for name, nature in natures.items() if nature.age} == {"age", "AGE", "age_in_years", "DAYS_BIRTH"}
    assert {name for name, nature in natures.items() if nature.proxy} == {"zip_code", "addr_state"}
    assert {name for name, nature in natures.items() if nature.lenders_own} == {
        *("grade", "sub_grade", "int_rate", "installment", "funded_amnt", "funded_amnt_inv")
    }
