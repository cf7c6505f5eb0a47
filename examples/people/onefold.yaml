region: US
entities:
  Person:
    fields: { name: personName, dob: date, email: email, phone: phone, address: address, zip: postcode }
